//! The soak across clones, whose remote goes away and returns.

use plan_tests::{GitServer, Service};

use super::*;

#[test]
fn workers_in_clones_drain_a_plan_while_some_are_killed_and_the_remote_comes_and_goes() {
    let [workers, items, seed] = size();
    let (project, mut random) = (Sandbox::empty(), fastrand::Rng::with_seed(seed));
    let soak = Soak::new(generate(&project, items, &mut random), workers, true);
    let server = GitServer::start(&project);
    let main = Tree::init(&project);
    main.git(&["config", "gc.auto", "0"]);
    main.git(&["remote", "add", "origin", &server.url()]);
    main.json(&["init", "--agent", "none", "--shared"]);
    main.commit();
    main.git(&["push", "origin", "main"]);
    let names = names(workers);
    let clones: Vec<_> = names.iter().map(|name| server.cloned(name)).collect();
    for clone in &clones {
        clone.json(&["init", "--agent", "none"]);
    }
    // A hosted agent that dies takes its clone with it, so that its claims can only expire.
    let gone = server.cloned("gone");
    for id in column(&gone.json(&["next", "--count", "3"])["items"], "id") {
        gone.json(&["claim", &id, "--as", "agent", "--ttl", "500ms"]);
    }

    let mut weather = random.fork();
    let outages = thread::scope(|scope| {
        let outages = scope.spawn(|| come_and_go(&server, &soak, &mut weather));
        soak.run(&main, clones, &mut random);
        outages.join().unwrap()
    });
    for name in &names {
        main.git(&["pull", "--no-edit", "--no-rebase", &format!("../{name}"), name]);
    }
    main.json(&["sync"]);
    soak.check(&main);
    let Record { refusals, starved, unreserved, renumbered, .. } = *soak.record.lock().unwrap();
    println!(
        "{outages} outages, {refusals} refused claims, {starved} that gave up, {unreserved} ids not reserved, {renumbered} renumberings"
    );
    assert!(outages > 0 && refusals + unreserved > 0, "this seed tests too little");
}

/// Counts in connections, so that a slow machine has as many outages as a fast one. Gives their number.
fn come_and_go(server: &GitServer, soak: &Soak, random: &mut fastrand::Rng) -> usize {
    let wait_for = |connections: usize| {
        let end = server.connections() + connections;
        while server.connections() < end && !soak.over.load(Ordering::SeqCst) {
            thread::sleep(Duration::from_millis(5));
        }
    };
    let mut outages = 0;
    while !soak.over.load(Ordering::SeqCst) {
        wait_for(random.usize(20..80));
        server.set(Service::Down);
        outages += 1;
        wait_for(random.usize(5..25));
        server.set(Service::Up);
    }
    outages
}
