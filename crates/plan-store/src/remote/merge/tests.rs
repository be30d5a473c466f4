use super::*;

const MINUTE: i64 = 60_000;

fn hold(worktree: Worktree, renewed: i64) -> Hold {
    let token = "t".to_owned();
    Hold {
        holder: "ada".into(),
        worktree,
        branch: None,
        since: 0,
        renewed,
        ttl: 60 * MINUTE,
        token,
    }
}

fn ledger(hold: Hold) -> Ledger {
    let mut ledger = Ledger::default();
    ledger.grant("WORK-1", hold);
    ledger
}

#[test]
fn a_renewal_is_pushed_only_when_other_clones_would_not_wait_for_it() {
    let known = ledger(hold(Worktree::other_clone(), 0));
    let is_pushed = |at| !outgoing(&known, &ledger(hold(Worktree::default(), at))).is_empty();
    assert_eq!([0, 15 * MINUTE, 15 * MINUTE + 1].map(is_pushed), [false, false, true]);
}

/// The holder's clock is the true one, and it has renewed as late as it may without a push.
#[test]
fn another_clone_never_sees_a_claim_end_before_its_holder_does() {
    let pushed = hold(Worktree::other_clone(), 0);
    let true_end = 75 * MINUTE;
    for ahead in (-120..=10).map(|minutes| minutes * MINUTE) {
        for seen in [0, MINUTE, 30 * MINUTE, 74 * MINUTE, 500 * MINUTE] {
            let hold = as_seen_at(&pushed, seen + ahead);
            let end = hold.renewed + hold.ttl - ahead;
            assert!(end >= true_end, "{ahead} {seen}");
            assert!(end <= seen + true_end, "{ahead} {seen}");
        }
    }
}

#[test]
fn absurd_times_from_the_remote_overflow_nothing() {
    for (renewed, ttl) in [(i64::MIN, i64::MAX), (i64::MAX, i64::MAX), (i64::MIN, i64::MIN)] {
        let seen = as_seen_at(&Hold { ttl, ..hold(Worktree::other_clone(), renewed) }, 1);
        assert_eq!(seen.is_live(1), renewed == i64::MAX);
    }
}
