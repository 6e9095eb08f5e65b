//! The scenarios that have names. Each is only an input: what it leads to is computed.

use super::link::{Link, one_of};
use super::scenario::{Refusal, Scenario};

#[derive(Debug, PartialEq, Eq)]
pub struct Preset {
    pub name: &'static str,
    pub group: &'static str,
    pub title: &'static str,
    /// What to look for.
    pub lesson: &'static str,
    query: &'static str,
}

impl Preset {
    pub fn named(name: &str) -> Result<&'static Self, Refusal> {
        one_of("scenario", &PRESETS.each_ref(), |preset: &'static Self| preset.name, name)
    }

    pub fn scenario(&self) -> Scenario {
        Link::parse(self.query).expect("every preset is tested").scenario
    }
}

pub static PRESETS: [Preset; 14] = [
    Preset {
        name: "search-unsliced",
        group: "Slices",
        title: "One long task",
        lesson: "A search holds the thread for 240 ms. Nothing can interrupt a task, so all three keys wait \
                 for it to end. Shorten the slices and watch the wait go.",
        query: "task=search,user-visible,240&keys=30,90,150",
    },
    Preset {
        name: "search-sliced-40",
        group: "Slices",
        title: "Slices of 40 ms",
        lesson: "The same search yields every 40 ms. A key now waits only for the slice that it lands in, \
                 and the search ends a little later.",
        query: "task=search,user-visible,240&keys=30,90,150&slice=40",
    },
    Preset {
        name: "search-sliced-16",
        group: "Slices",
        title: "Slices of 16 ms",
        lesson: "Shorter slices mean shorter waits, and here they are free. Give a yield a cost to see why \
                 slices are not shorter still.",
        query: "task=search,user-visible,240&keys=30,90,150&slice=16",
    },
    Preset {
        name: "key-on-boundary",
        group: "Slices",
        title: "A key on the boundary",
        lesson: "The first key lands exactly as a slice ends, and goes first. The second is 1 ms late for \
                 its boundary, and waits out the next slice.",
        query: "task=search,user-visible,160&keys=40,91&slice=40",
    },
    Preset {
        name: "priority-order",
        group: "Order",
        title: "Three priorities",
        lesson: "Three tasks are queued at once, the least urgent first. They run by priority, not by age.",
        query: "task=analytics,background,20&task=product-list,user-visible,30&task=hero-image,user-blocking,10",
    },
    Preset {
        name: "priority-change",
        group: "Order",
        title: "A change of priority",
        lesson: "The gallery waits in the background until, at 50 ms, the reader opens it. It becomes \
                 user-blocking and takes over at the feed's next yield.",
        query: "task=feed,user-visible,120&task=gallery,background,40,change:50:user-blocking&slice=20",
    },
    Preset {
        name: "continuation-front",
        group: "Order",
        title: "Continue at the front",
        lesson: "After a yield, A goes ahead of B, as with scheduler.yield(). Yielding does not cost A its \
                 place, so the first result comes early.",
        query: "task=A,user-visible,90&task=B,user-visible,90&slice=30&continue=front",
    },
    Preset {
        name: "continuation-back",
        group: "Order",
        title: "Continue at the back",
        lesson: "After a yield, a task goes to the back of its line, as with setTimeout. The two take turns: \
                 A ends later, and B no sooner.",
        query: "task=A,user-visible,90&task=B,user-visible,90&slice=30&continue=back",
    },
    Preset {
        name: "abort",
        group: "Stale work",
        title: "Abort",
        lesson: "Urgent work arrives at 100 ms and runs at the next boundary. Then a key makes the search \
                 stale, and the rest of it never runs.",
        query: "task=search,user-visible,240,key:abort&task=urgent,user-blocking,20,at:100&keys=150&slice=40",
    },
    Preset {
        name: "typing",
        group: "Stale work",
        title: "Search as you type",
        lesson: "Each key aborts the search and starts another, as on the front page. Only the last one runs \
                 to its end. Without slices, a stale search cannot be stopped.",
        query: "task=search,user-visible,120,key:restart&keys=0,75,140,215&slice=16",
    },
    Preset {
        name: "starvation",
        group: "Starvation",
        title: "A runaway banner",
        lesson: "A banner keeps posting user-blocking work. The index is ready from the start, and does not \
                 get one turn until the banner stops.",
        query: "task=banner,user-blocking,20,until:300&task=index,background,60&slice=20",
    },
    Preset {
        name: "starvation-deadline",
        group: "Starvation",
        title: "A deadline",
        lesson: "The index now has a deadline of 100 ms. Past it, the index takes turns with the banner, still \
                 in slices, and finishes.",
        query: "task=banner,user-blocking,20,until:300&task=index,background,60,deadline:100&slice=20",
    },
    Preset {
        name: "idle",
        group: "Idle work",
        title: "Idle time",
        lesson: "Idle jobs run only when no task is waiting. The beacon must not be lost, so it goes first, \
                 although the prefetch was queued earlier.",
        query: "task=list,user-visible,60&task=prefetch,idle,12&task=beacon,idle-must-run,10,at:10&keys=30&slice=20",
    },
    Preset {
        name: "idle-timeout",
        group: "Idle work",
        title: "No idle time",
        lesson: "An animation leaves no idle time. When the beacon's timeout of 100 ms passes, the idle queue \
                 drains anyway, a small piece in each task.",
        query: "task=animation,user-visible,16,until:200&task=prefetch,idle,12&task=beacon,idle-must-run,10,deadline:100",
    },
];
