//! Leaves a match in the ways that only the window knows of, with a host that notes what it is asked.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::sync::Arc;

use starloom_loader::Catalog;
use starloom_protocol::{Connection, HostMessage, Playhead};

use super::*;
use crate::fatal::Fatal;
use crate::launch::NoTerminal;

const QUIT: Request = Request::Leave(Destination::Quit);

#[derive(Clone, Default)]
struct Recorder(Rc<RefCell<Vec<Request>>>);

impl Connection for Recorder {
    type Catalog = Arc<Catalog>;

    fn send(&mut self, request: Request) {
        self.0.borrow_mut().push(request);
    }

    fn receive(&mut self) -> Option<HostMessage> {
        None
    }

    fn update(&mut self, _: f32) -> Playhead {
        default()
    }

    fn set_catalog(&mut self, _: Arc<Catalog>) {}

    fn catalog(&self) -> Option<Arc<Catalog>> {
        None
    }
}

fn connected() -> (App, Recorder) {
    let (mut app, host) = (App::new(), Recorder::default());
    app.insert_non_send(host.clone()).init_resource::<Fatal>();
    shutdown::hold_host_between_frames::<Recorder>(&mut app);
    (app, host)
}

#[test]
fn closing_the_window_exits_only_once_the_host_has_saved() {
    let mut app = App::new();
    app.insert_resource(Localization::new(default(), &default()))
        .insert_resource(Notices::new(NoTerminal))
        .init_resource::<Saves>()
        .init_resource::<Menu>()
        .init_resource::<NextState<Screen>>()
        .add_message::<HostRequest>()
        .add_message::<HostReply>()
        .add_message::<WindowCloseRequested>()
        .add_systems(Update, (close_window, read_replies));
    app.world_mut().write_message(WindowCloseRequested { window: Entity::PLACEHOLDER });
    app.world_mut().write_message(HostReply(Reply::NotLeft(Destination::Quit, Error::new("the disk is full"))));
    app.update();
    assert!(app.world_mut().resource_mut::<Messages<HostRequest>>().drain().map(|it| it.0).eq([QUIT]));
    assert!(app.should_exit().is_none() && *app.world().resource::<Menu>() == Menu::NotSaved);
    app.world_mut().write_message(HostReply(Reply::Left(Destination::Quit)));
    app.update();
    assert!(app.should_exit().is_some());
}

/// As winit does at Cmd+Q, and after any exit that comes with no further frame.
#[test]
fn clearing_the_world_saves_the_match() {
    let (mut app, host) = connected();
    app.add_systems(Update, |mut host: NonSendMut<Recorder>| host.send(Request::ListSaves));
    (0..2).for_each(|_| app.update());
    app.world_mut().clear_all();
    assert_eq!(*host.0.borrow(), [Request::ListSaves, Request::ListSaves, QUIT]);
}

#[test]
fn a_panic_saves_the_match() {
    let (mut app, host) = connected();
    app.add_systems(Update, || -> () { panic!("a fault of ours") });
    assert!(catch_unwind(AssertUnwindSafe(|| app.update())).is_err());
    assert_eq!(*host.0.borrow(), [Request::Crashed, QUIT]);
}
