//! What listens to the library's spans: the log of `SPIRVPASSES_LOG`, and the clocks of `--time-passes`.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use module::Diagnostic;
use tracing::field::{Field, Visit};
use tracing::{Subscriber, span};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::format::FmtSpan;
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};
use tracing_subscriber::registry::LookupSpan;

const VARIABLE: &str = "SPIRVPASSES_LOG";

/// Installs a subscriber only if someone listens. Returns a warning about a filter that cannot be read.
pub(super) fn start(times: Option<Times>) -> Option<Diagnostic> {
    let filter =
        std::env::var(VARIABLE).ok().filter(|text| !text.is_empty()).map(|text| text.parse::<Targets>());
    let warning = filter.as_ref().and_then(|parsed| parsed.as_ref().err()).map(|cause| {
        Diagnostic::warning(format!("{VARIABLE} is ignored: {cause}"))
            .with_help("write a level, such as debug, or a list, such as info,spirvpasses_passes=trace")
    });
    let log = filter.and_then(Result::ok).map(|targets| {
        let lines = tracing_subscriber::fmt::layer().with_writer(std::io::stderr);
        lines
            .with_timer(tracing_subscriber::fmt::time::uptime())
            .with_span_events(FmtSpan::CLOSE)
            .with_filter(targets)
    });
    if log.is_some() || times.is_some() {
        // This fails only if there is a subscriber already, which then stays.
        let _ = tracing::subscriber::set_global_default(tracing_subscriber::registry().with(log).with(times));
    }
    warning
}

/// The time in all spans of one name, less that in the spans inside them.
#[derive(Clone)]
pub(super) struct Step {
    pub(super) name: String,
    pub(super) runs: usize,
    pub(super) time: Duration,
}

/// The steps, in the order in which each first ended.
#[derive(Clone, Default)]
pub(super) struct Times(Arc<Mutex<Vec<Step>>>);

impl Times {
    pub(super) fn steps(&self) -> Vec<Step> {
        self.lock().clone()
    }

    fn lock(&self) -> MutexGuard<'_, Vec<Step>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct Clock {
    name: String,
    start: Instant,
    in_children: Duration,
}

/// The span of a pass has the pass's name in a field.
impl Visit for Clock {
    fn record_str(&mut self, field: &Field, value: &str) {
        if field.name() == "name" {
            self.name = value.into();
        }
    }

    fn record_debug(&mut self, _: &Field, _: &dyn std::fmt::Debug) {}
}

impl<S: Subscriber + for<'a> LookupSpan<'a>> Layer<S> for Times {
    fn on_new_span(&self, attributes: &span::Attributes<'_>, id: &span::Id, context: Context<'_, S>) {
        let Some(span) = context.span(id) else { return };
        let mut clock =
            Clock { name: span.name().into(), start: Instant::now(), in_children: Duration::ZERO };
        attributes.record(&mut clock);
        span.extensions_mut().insert(clock);
    }

    fn on_close(&self, id: span::Id, context: Context<'_, S>) {
        let Some(span) = context.span(&id) else { return };
        let Some(Clock { name, start, in_children }) = span.extensions_mut().remove() else { return };
        let elapsed = start.elapsed();
        if let Some(parent) = span.parent()
            && let Some(clock) = parent.extensions_mut().get_mut::<Clock>()
        {
            clock.in_children += elapsed;
        }
        let (mut steps, time) = (self.lock(), elapsed.saturating_sub(in_children));
        match steps.iter_mut().find(|step| step.name == name) {
            Some(step) => (step.runs, step.time) = (step.runs + 1, step.time + time),
            None => steps.push(Step { name, runs: 1, time }),
        }
    }
}
