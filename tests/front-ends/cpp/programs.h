// Programs for every C++ front end and the host. Each gives one number for a work-item.
//
// The including file defines `synchronize` and `add_atomically`, and FULL_CPP if its language has virtual functions,
// function pointers and recursion.

using u8 = unsigned char;
using u32 = unsigned;
using u64 = unsigned long;

struct Item {
  const u32 *input;
  u64 id;
  // GROUP words that the work-group shares.
  u32 *shared;
};

namespace programs {

template <class T, int N> struct Array {
  T items[N];
  T *begin() { return items; }
  T *end() { return items + N; }
};

template <class T, class Less> void sort(T *first, T *last, Less less) {
  for (T *next = first; next != last; next++)
    for (T *at = next; at != first && less(*at, at[-1]); at--) {
      auto moved = *at;
      *at = at[-1];
      at[-1] = moved;
    }
}

inline u64 templates(Item item) {
  struct Entry {
    u8 key;
    short weight;
    u64 value;
  };
  Array<Entry, 7> entries{};
  u64 at = item.id, hash = 0;
  for (Entry &entry : entries) {
    u32 word = item.input[at++ % ITEMS];
    entry = {u8(word >> 9), short(word), u64(word) * word};
  }
  sort(entries.begin(), entries.end(), [&](const Entry &a, const Entry &b) { return u8(a.key + at) < u8(b.key + at); });
  for (auto [key, weight, value] : entries) hash = hash * 31 + key + weight + value;
  return hash;
}

// The optimizer makes odd widths, rotations and checked arithmetic of these.
inline u64 bits(Item item) {
  struct __attribute__((packed)) Packed {
    u8 tag;
    u32 word;
    u8 colour[3];
  };
  u32 word = item.input[item.id], product, reversed = 0;
  Packed packed[2] = {{u8(word), word, {1, 2, u8(word >> 3)}}, {}};
  packed[1] = packed[0];
  packed[word >> 5 & 1].colour[word % 3] ^= 0x5a;
  bool overflows = __builtin_mul_overflow(word, u32(item.id), &product);
  for (int bit = 0; bit < 32; bit++) reversed |= (word >> bit & 1) << (31 - bit);
  u64 triangle = 0;
  for (u64 step = 0; step < (word & 1023); step++) triangle += step * step;
  return (word << 7 | word >> 25) + u64(overflows) * product + reversed + triangle + __builtin_popcount(word) +
         packed[1].word + packed[1].colour[0] * packed[0].colour[2];
}

struct Counted {
  u64 &log;
  u32 name;
  Counted(u64 &log, u32 name) : log(log), name(name) { log = log * 10 + name; }
  ~Counted() { log = log * 7 + name; }
};

inline u64 destructors(Item item) {
  u64 log = 0;
  for (u32 round = 0; round < 4; round++) {
    Counted outer(log, 1);
    switch (item.input[item.id] >> 3 * round & 7) {
    case 0: continue;
    case 1: case 5: { Counted inner(log, 2); break; }
    case 2: return log;
    default: Counted(log, 3);
    }
    Counted last(log, 4);
  }
  return log;
}

// Each operation is exact, or rounded once in every front end.
inline u64 floats(Item item) {
  u32 word = item.input[item.id];
  float narrow = float(word >> 20) * 0.25f - 300;
  double wide = double(word) / 1024 + narrow;
  return long(wide * 16) + int(narrow < 0 ? -narrow : narrow) + (wide > 1e6 ? u64(float(word)) : 3);
}

inline u64 groups(Item item) {
  u32 own = item.id % GROUP;
  item.shared[own] = item.input[item.id] >> 8;
  for (u32 distance = 1; distance < GROUP; distance *= 2) {
    synchronize();
    u32 earlier = own >= distance ? item.shared[own - distance] : 0;
    synchronize();
    item.shared[own] += earlier;
  }
  u64 prefix = item.shared[own];
  synchronize();
  add_atomically(&item.shared[0], own);
  synchronize();
  return prefix << 32 | item.shared[0];
}

#ifndef FULL_CPP
#define PROGRAMS(each) each(templates) each(bits) each(destructors) each(floats) each(groups)
#else
#define PROGRAMS(each) \
  each(templates) each(bits) each(destructors) each(floats) each(groups) each(virtuals) each(callbacks) each(recursion)

struct Shape {
  virtual u64 measure(u64 scale) const = 0;
};
struct Square : Shape {
  u32 side;
  Square(u32 side) : side(side) {}
  u64 measure(u64 scale) const override { return scale * side * side; }
};
struct Named {
  virtual u64 name() const { return 5; }
};
// Its constructor only stores, and a call through its second base needs a thunk.
struct Point : Named, Shape {
  u64 name() const override { return 9; }
  u64 measure(u64 scale) const override { return scale + name(); }
};

__attribute__((noinline)) inline u64 measured(const Shape &shape, u64 scale) { return shape.measure(scale); }

inline u64 virtuals(Item item) {
  Square square(item.input[item.id] >> 16);
  Point point;
  return measured(item.input[item.id] & 1 ? static_cast<Shape &>(square) : point, item.id);
}

inline u64 twice(u64 value) { return 2 * value; }
inline u64 squared(u64 value) { return value * value; }

inline u64 callbacks(Item item) {
  u64 (*steps[])(u64) = {twice, squared, [](u64 value) { return value ^ 0xff; }};
  u64 value = item.id;
  for (u32 word = item.input[item.id]; word > 1000; word /= 3) value = steps[word % 3](value) + 1;
  return value;
}

inline u64 ackermann(u64 m, u64 n) { return !m ? n + 1 : ackermann(m - 1, n ? ackermann(m, n - 1) : 1); }

inline u64 recursion(Item item) { return ackermann(item.id % 3, item.input[item.id] % 8); }
#endif

} // namespace programs
