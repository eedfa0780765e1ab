//! Compiles kernels on other threads. With nothing in its cache, a driver takes up to a second for one.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread::{self, JoinHandle};

use crate::Program;

/// Kernels that are being compiled, each to a `T`.
pub struct Compilation<T> {
    programs: Arc<[&'static Program]>,
    /// The first that no worker has taken.
    next: Arc<AtomicUsize>,
    workers: Vec<JoinHandle<Vec<(&'static Program, T)>>>,
}

impl<T: Send + 'static> Compilation<T> {
    /// Starts a worker for each core. The last to end drops `token`.
    pub fn start(
        programs: impl Iterator<Item = &'static Program>,
        token: Arc<()>,
        compile: impl Fn(&'static Program) -> T + Clone + Send + 'static,
    ) -> Self {
        let (programs, next): (Arc<[_]>, _) = (programs.collect(), Arc::new(AtomicUsize::new(0)));
        let start = |_| {
            let (programs, next, compile, token) =
                (programs.clone(), next.clone(), compile.clone(), token.clone());
            thread::spawn(move || {
                let _token = token;
                let taken = std::iter::from_fn(|| programs.get(next.fetch_add(1, Relaxed)).copied());
                taken.map(|program| (program, compile(program))).collect()
            })
        };
        let cores = thread::available_parallelism().map_or(1, usize::from);
        Self { workers: (0..cores.min(programs.len())).map(start).collect(), programs, next }
    }

    /// Whether it compiles this kernel.
    pub fn has(&self, program: &Program) -> bool {
        self.programs.iter().any(|own| own.index == program.index)
    }

    /// Whether [`Self::finish`] would not wait.
    pub fn is_done(&self) -> bool {
        self.workers.iter().all(JoinHandle::is_finished)
    }

    /// Leaves out the kernels that have not been begun.
    pub fn cancel(&self) {
        self.next.store(self.programs.len(), Relaxed);
    }

    /// Waits for the workers.
    pub fn finish(self) -> impl Iterator<Item = (&'static Program, T)> {
        self.workers.into_iter().flat_map(JoinHandle::join).flatten()
    }
}
