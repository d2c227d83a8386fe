//! How people see and steer in a mode, and which pieces of the window's own HUD they are shown.

table! {
    /// How people see and steer. Each built-in control can be switched off, which leaves its keys to `actions` and
    /// that part of a played entity's orders to scripts.
    PlayerControls {
        /// The view on foot. `overhead` and `side` are also the view of a vehicle, and of a player who plays nothing.
        camera: Camera = Camera::Shoulder,
        /// Degrees from the top of the picture to the bottom. It widens by up to 14 in first person and in a fast ship.
        #[schemars(range(min = 5, max = 150))]
        fov: f32 = 58.0,
        /// How far an `overhead` or `side` camera starts from what it looks at.
        #[schemars(range(min = 1, max = 100000))]
        distance: f32 = 20.0,
        /// How near it can be zoomed. Without this, half of `distance`.
        #[schemars(range(min = 1, max = 100000))]
        min_distance: Option<f32> = None,
        /// How far it can be zoomed. Without this, twice `distance`.
        #[schemars(range(min = 1, max = 100000))]
        max_distance: Option<f32> = None,
        /// How many degrees below the horizon it looks. Without this, 55 from overhead and 8 from the side.
        #[schemars(range(min = -90, max = 90))]
        pitch: Option<f32> = None,
        /// How many degrees to the right it is turned. At 0 it looks toward -z, with +x to the right.
        yaw: f32 = 0.0,
        /// What it looks at until there is somebody to follow.
        center: [f32; 3] = [0.0; 3],
        /// How far from `center` it can be panned. Without this, any distance.
        #[schemars(range(min = 0))]
        max_pan: Option<f32> = None,
        /// Whether, under a `side` camera, all that moves keeps its distance from it, and characters face left or right.
        keep_to_plane: bool = true,
        /// Whether the pointer is free, and picks in the world. A click arrives as a `world_click` event.
        pointer: bool = false,
        /// What steers a ship.
        flight: Flight = Flight::Mouse,
        /// Whether, on foot, the nearest enemy in sight and in range is marked and aimed at.
        targeting: bool = false,
        /// Whether players move what they play.
        r#move: bool = true,
        /// Whether they turn, pan and zoom the camera.
        look: bool = true,
        /// Whether what they play turns toward their crosshair or pointer.
        aim: bool = true,
        /// Whether they jump.
        jump: bool = true,
        /// Whether they fire.
        fire: bool = true,
        /// Whether they use the second trigger.
        secondary: bool = true,
        /// Whether they use a grappling hook.
        grapple: bool = true,
        /// Whether they board and leave vehicles.
        board: bool = true,
        /// Whether they change between weapons.
        switch_weapon: bool = true,
        /// Whether they reload a magazine before it is empty.
        reload: bool = true,
        /// Whether, while they play nothing, they choose whom to watch and fly free.
        spectate: bool = true,
        /// Whether they open and shut the maps.
        maps: bool = true,
        /// Whether they quick save and quick load.
        quick_save: bool = true,
    }
}

words! {
    /// A view.
    Camera {
        /// Over the shoulder, with a crosshair.
        Shoulder,
        /// From behind and above. The mouse only turns it sideways.
        Behind,
        /// Through the character's eyes.
        FirstPerson,
        /// From above, at a fixed angle. With nobody to follow, it is panned.
        Overhead,
        /// From the side. Players move only to the left and right, and in a vehicle up and down.
        Side,
    }
}

impl Camera {
    /// Whether it keeps its angle whichever way the player's body turns.
    pub fn has_fixed_angle(self) -> bool {
        matches!(self, Self::Overhead | Self::Side)
    }
}

words! {
    /// A way to steer a ship.
    Flight {
        /// The mouse points, and the walking keys thrust.
        Mouse,
        /// The walking keys and arrows turn and pitch, Z and C change speed, and the jump key fires.
        Keys,
    }
}

table! {
    /// The pieces of the window's own HUD. A mode that draws its own switches these off.
    HudPieces {
        /// The player's name, health and shield.
        health: bool = true,
        /// The weapons in hand, with their ammunition.
        weapon: bool = true,
        /// A pilot's speed and altitude.
        instruments: bool = true,
        /// The crosshair.
        crosshair: bool = true,
        /// The list of keys.
        hints: bool = true,
        /// The prompt to board or leave a vehicle.
        prompt: bool = true,
        /// Signs on far ships, arrows toward enemies out of view, and in free play the arrow to a ship or a planet.
        markers: bool = true,
        /// The bracket on the enemy that is marked.
        target: bool = true,
        /// Health bars and names over other entities. From `overhead` or the `side`, only the hurt and what is pointed at have one.
        health_bars: bool = true,
        /// The numbers where the player's shots land, and the red of being hurt.
        damage: bool = true,
        /// The name of whom a spectator is watching.
        watching: bool = true,
        /// The buttons for a mode's `speeds`. The key that stops time works without them.
        speeds: bool = true,
    }
}

table! {
    /// A key of a mode's or rule's own.
    Action {
        /// What the list of controls calls it.
        name: String = String::new(),
        /// Its key until the player rebinds it: a letter, a digit, a name such as `F2`, or `MouseLeft`, `MouseRight`,
        /// `MouseMiddle`, `MouseBack` or `MouseForward`.
        key: String = String::new(),
        /// Its gamepad button until the player rebinds it. Without this, a spare one while there are any.
        gamepad: Option<GamepadButton> = None,
        /// Whether the hints list it. Turn this off for a key that applies only at times, and name it in the HUD then.
        hint: bool = true,
    }
}

words! {
    /// A button of a gamepad.
    GamepadButton {
        /// A on an Xbox pad.
        South,
        /// B.
        East,
        /// X.
        West,
        /// Y.
        North,
        /// LB.
        LeftBumper,
        /// RB.
        RightBumper,
        /// LT.
        LeftTrigger,
        /// RT.
        RightTrigger,
        /// The left stick, pressed in.
        LeftStick,
        /// The right stick, pressed in.
        RightStick,
        /// Up on the D-pad.
        DpadUp,
        /// Down on it.
        DpadDown,
        /// Left on it.
        DpadLeft,
        /// Right on it.
        DpadRight,
        /// Select, Back or View.
        Select,
    }
}
