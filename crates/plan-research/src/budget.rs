//! Shares a budget out among the team.

use plan_core::internal::team::{Joins, Seat};

/// With less than this, a member is likely to be stopped before it reports.
pub(crate) const USEFUL_SHARE_USD: f64 = 0.25;

/// Drops conditional roles, last first, until each member has a useful share or only the core is
/// left. `others` counts the agents that have no seat. Gives the share and the roles dropped.
pub(crate) fn share(
    total_usd: f64,
    roles: &mut Vec<&'static Seat>,
    others: usize,
) -> (f64, Vec<&'static Seat>) {
    let mut dropped = Vec::new();
    loop {
        let share = total_usd / (roles.len() + others).max(1) as f64;
        match roles.pop_if(|role| share < USEFUL_SHARE_USD && role.joins != Joins::Always) {
            Some(role) => dropped.push(role),
            None => return (share, dropped),
        }
    }
}

#[cfg(test)]
mod tests {
    use plan_core::research::Role;

    use super::*;

    #[test]
    fn conditional_roles_go_first_and_the_core_stays() {
        let both = [Role::DevilsAdvocate, Role::UxResearcher].map(Role::member);
        let cases = [
            (3.5, 1, 0.5, &both[..0]),
            (1.5, 0, 0.25, &both[..0]),
            (1.5, 1, 0.25, &both[..1]),
            (1.0, 0, 0.25, &both[..]),
            (0.5, 1, 0.1, &both[..]),
        ];
        for (total, others, each, dropped) in cases {
            let mut roles = Role::ALL.iter().map(|role| role.member()).collect();
            assert_eq!(share(total, &mut roles, others), (each, dropped.to_vec()));
            assert_eq!(roles.len() + dropped.len(), 6);
        }
    }
}
