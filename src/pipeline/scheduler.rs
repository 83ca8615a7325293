use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::mpsc;
use std::thread;

/// Runs `work` on each index once all that it `needs` have succeeded, at most `jobs` at a time, and
/// lower indices first.
///
/// A failure stops only what depends on it. Returns the failures, in the order that they happened.
pub(super) fn run_graph<E: Send>(
    needs: &[Vec<usize>],
    jobs: NonZeroUsize,
    work: impl Fn(usize) -> Result<(), E> + Sync,
) -> Vec<E> {
    let mut waiting: Vec<_> = (0..needs.len()).collect();
    let mut succeeded = vec![false; needs.len()];
    let mut failures = Vec::new();
    let mut running = 0;
    let (report, reports) = mpsc::channel();
    thread::scope(|scope| {
        loop {
            let ready =
                waiting.iter().position(|&node| needs[node].iter().all(|&need| succeeded[need]));
            if let Some(position) = ready.filter(|_| running < jobs.get()) {
                let node = waiting.remove(position);
                let report = report.clone();
                let work = &work;
                running += 1;
                // A panic must be reported too, or we would wait for its thread for ever.
                scope.spawn(move || {
                    report.send((node, catch_unwind(AssertUnwindSafe(|| work(node)))))
                });
            } else if running > 0 {
                running -= 1;
                match reports.recv().expect("we hold a sender") {
                    (node, Ok(Ok(()))) => succeeded[node] = true,
                    (_, Ok(Err(failure))) => failures.push(failure),
                    (_, Err(panic)) => resume_unwind(panic),
                }
            } else {
                return failures;
            }
        }
    })
}

#[cfg(test)]
mod tests {
    use std::sync::{Barrier, Mutex};

    use super::*;

    #[test]
    fn a_failure_stops_only_what_depends_on_it() {
        let ran = Mutex::new(Vec::new());
        let failures = run_graph(&[vec![], vec![0], vec![], vec![2]], NonZeroUsize::MIN, |node| {
            ran.lock().unwrap().push(node);
            if node == 0 { Err("broken") } else { Ok(()) }
        });
        assert_eq!((failures, ran.into_inner().unwrap()), (vec!["broken"], vec![0, 2, 3]));
    }

    #[test]
    fn independent_steps_run_side_by_side_and_their_dependant_after_them() {
        let both_running = Barrier::new(2);
        let finished = Mutex::new(Vec::new());
        run_graph(&[vec![1, 2], vec![], vec![]], NonZeroUsize::new(2).unwrap(), |node| {
            if node > 0 {
                both_running.wait();
            }
            finished.lock().unwrap().push(node);
            Ok::<_, ()>(())
        });
        assert_eq!(finished.into_inner().unwrap()[2], 0);
    }
}
