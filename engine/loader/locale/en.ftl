### The window's own words. A pack can translate any of them in its locale folder.

ui-language-name = English

## Main menu

ui-tagline = Change the game while you play it.
ui-loading = Loading packs  { $percent }%
ui-loading-match = Loading models and images  { $percent }%
ui-games = Games
ui-play = Play
ui-continue = Continue
ui-load = Load
ui-mods = Mods
ui-settings = Settings
ui-quit = Quit
ui-back = Back
ui-search = Search
ui-cancel = Cancel
ui-delete = Delete
ui-delete-really = Really delete?
ui-and-more = { $first } and { $count } more
ui-cannot-start = Cannot start
ui-cannot-start-help = The game goes on by itself as soon as this is fixed.
ui-no-modes = No pack that is loaded has a game to play.

## In a match

ui-paused = Paused
ui-match-summary = { $mode }  ·  { $time }  ·  seed { $seed }
ui-resume = Resume
ui-save = Save
ui-main-menu = Main menu
ui-victory = Victory
ui-defeat = Defeat
ui-match-over = Match over
ui-winner = { $winner } won after { $time }
ui-no-winner = Nobody has won after { $time }
ui-ended = After { $time }
ui-play-again = Play again
ui-dormant = On hold
ui-dormant-help = { $mode } is not loaded. The match goes on as it was when its pack returns.
ui-board = Board { $ship }
ui-leave = Get out
ui-speed = speed, m/s
ui-altitude = altitude, m
ui-metres = { $count } m
ui-map-search = Find a star
ui-map-none-found = No star has that name.
ui-map-enter = View system
ui-map-galaxy = Back to galaxy
ui-map-shut = Close ({ $key })
ui-map-planets = Planets
ui-map-moons = Moons
ui-map-distance = From the center
ui-map-radius = Radius
ui-map-gravity = Gravity
ui-reloading = Reloading
ui-hint-move = Move
ui-hint-jump = Jump
ui-hint-climb = Climb
ui-hint-land = Descend; let go of all keys to land
ui-hint-turn = Turn
ui-hint-pitch = Nose up, down
ui-hint-throttle = Slower, faster
ui-hint-next-secondary = Next secondary
ui-hint-pan = Pan
ui-hint-zoom = Zoom out, in
ui-hint-fly-free = Fly free
ui-hint-watch-next = Watch someone
ui-watching = Watching { $name }
ui-hint-inspector = Inspector
ui-hint-hide = Hide hints
ui-left-stick = Left stick
ui-stick-forward = Stick up
ui-stick-backward = Stick down
ui-stick-left = Stick left
ui-stick-right = Stick right
ui-palette = Palette
ui-palette-help = { $count } found. Click to place at the ring, or to equip.
ui-team = Team
ui-no-team = None
ui-kind-any = All
ui-kind-character = Characters
ui-kind-vehicle = Vehicles
ui-kind-weapon = Weapons
ui-kind-prop = Props
ui-kind-planet = Planets

## Notices

ui-reloaded = Reloaded { $packs } in { $milliseconds } ms
ui-packs-failed =
    { $count ->
        [one] One pack failed to load. Mods says why.
       *[other] { $count } packs failed to load. Mods says why.
    }
ui-rejected = Edit not applied
ui-rejected-help = What was running goes on. Save a fix and it applies by itself.
ui-script-fault = Script error
ui-script-fault-help = The match goes on. Save a fix and it applies by itself.
ui-script-warning = Script warning
ui-script-warning-help = Nothing has failed, but the script may not do what its author meant.
ui-times = { $count } times
ui-more-errors = { $count } more in the terminal

## Saves

ui-save-quick = Quick save
ui-save-auto = Autosave
ui-save-kept = Save
ui-saved-quick = Quick saved
ui-saved-auto = Autosaved
ui-saved-kept = Saved
ui-not-saved = Not saved: { $cause }
ui-not-saved-title = Not saved
ui-stay = Stay
ui-try-again = Try again
ui-leave-unsaved = Leave without saving
ui-loaded = Loaded
ui-loaded-differently = Loaded with other packs: { $differences }
ui-not-loaded = Not loaded: { $cause }
ui-no-quick-save = This game has no quick save yet.
ui-no-saves = There are no saves yet.
ui-save-damaged = This save cannot be read
ui-time-played = Played for { $time }
ui-same-packs = The packs are those that it was saved with.
ui-different-packs = The packs have changed since. It loads all the same.
ui-save-lacks-mode = Its game is not loaded. Install, enable or repair the pack that has it.
ui-pack-added = { $pack } { $now } is new
ui-pack-missing = { $pack } { $saved } is missing; its data is kept for its return
ui-pack-edited = { $pack } { $now } has been edited
ui-pack-updated = { $pack } was { $saved } and is now { $now }
ui-minutes-ago =
    { $count ->
        [0] just now
        [one] a minute ago
       *[other] { $count } minutes ago
    }
ui-hours-ago = { $count } hours ago
ui-days-ago = { $count } days ago

## Mods

ui-mods-help = Drag a pack down to give it the last word; it always loads after what it needs. Drop a zip on the window to install it.
ui-safe-mode = Started with --safe: the mods folder is not loaded.
ui-working = Working…
ui-packs-loaded = { $loaded } of { $count } loaded
ui-all-on = All on
ui-all-off = All off
ui-open-folder = Open folder
ui-restore = Restore
ui-profile = Profile
ui-new-profile = New
ui-profile-name = Name
ui-create = Create
ui-export = Export
ui-profile-exists = There is already a profile called { $name }.
ui-exported = Wrote { $path }. A friend can drop it on their window.
ui-imported = Imported as the profile { $name }.
ui-installed = Installed { $packs }
ui-removed = Removed { $pack }. Restore brings it back.
ui-restored = Restored { $pack }
ui-also-enabled = Also enabled, as needed by { $pack }: { $others }
ui-also-disabled = Also disabled, because they need { $pack }: { $others }
ui-tab-pack = Pack
ui-tab-conflicts = Conflicts ({ $count })
ui-tab-problems = Problems ({ $count })
ui-status-loaded = loaded
ui-status-warned = warnings
ui-status-held = held back
ui-status-failed = failed
ui-status-disabled = disabled
ui-status-shadowed = other copy
ui-status-missing = not installed
ui-status-other-version = { $version } is installed
ui-advice-held = Its newest version cannot be used, so the last good one is still running.
ui-advice-unreadable = This file cannot be read as a pack. Download it again, or ask its author.
ui-advice-others = It cannot load beside the packs that you have. Install, enable or disable the one named below.
ui-advice-broken = It has a mistake in it, so it is left out; the rest of the game works. Look for an update, or send its author the text below.
ui-advice-shadowed = Another copy of this pack is in use.
ui-by = by { $authors }
ui-built-in = Built in
ui-load-first = Load first
ui-load-last = Load last
ui-pin = Use this version
ui-unpin = Use the newest version
ui-remove = Remove
ui-reset = Reset
ui-needs = Needs
ui-optional = optional
ui-conflicts = Conflicts
ui-wins = { $pack } wins
ui-later-wins = The pack that loads later wins
ui-prefer = Prefer
ui-no-conflicts = No two packs disagree on any field.
ui-no-problems = No pack has a problem.
ui-more-problems = `starloom check` lists { $count } more.

## Settings

ui-display = Display
ui-language = Language
ui-quality = Quality
ui-quality-low = Low
ui-quality-medium = Medium
ui-quality-high = High
ui-interface-scale = Interface scale
ui-fullscreen = Full screen
ui-show-hints = Show hints
ui-sound = Sound
ui-volume-master = Master
ui-volume-music = Music
ui-volume-effects = Effects
ui-camera = Camera
ui-sensitivity = Sensitivity
ui-invert-look = Invert up and down
ui-controls = Controls
ui-keyboard = Keyboard, mouse
ui-gamepad = Gamepad
ui-unbound = Not bound
ui-press-one = Press one…
ui-reset-controls = Reset controls
ui-settings-damaged = Your settings could not be read. { $cause }
ui-settings-not-saved = Your settings could not be saved: { $cause }
ui-control-forward = Forward
ui-control-backward = Backward
ui-control-left = Left
ui-control-right = Right
ui-control-jump = Jump, climb
ui-control-descend = Descend
ui-control-fire = Fire
ui-control-secondary = Secondary fire
ui-control-grapple = Grappling hook
ui-control-reload = Reload
ui-control-interact = Board, get out, next secondary
ui-control-faster = Faster
ui-control-slower = Slower
ui-control-next-weapon = Next weapon
ui-control-previous-weapon = Previous weapon
ui-control-palette = Palette
ui-control-maps = Galaxy map
ui-control-pointer = Hold for the pointer
ui-control-hints = Hints
ui-control-freeze = Stop and start time
ui-speed-paused = Pause
ui-control-quick-save = Quick save
ui-control-quick-load = Quick load

## Keys and buttons, by the names that settings.toml uses. One without a message is shown by that name.

ui-key-Space = Space
ui-key-ShiftLeft = Shift
ui-key-ControlLeft = Ctrl
ui-key-AltLeft = Alt
ui-key-ArrowUp = Up
ui-key-ArrowDown = Down
ui-key-ArrowLeft = Left
ui-key-ArrowRight = Right
ui-mouse-Left = Left mouse
ui-mouse-Right = Right mouse
ui-mouse-Middle = Middle mouse
ui-mouse-Back = Mouse back
ui-mouse-Forward = Mouse forward
ui-gamepad-South = A
ui-gamepad-East = B
ui-gamepad-West = X
ui-gamepad-North = Y
ui-gamepad-LeftTrigger = LB
ui-gamepad-RightTrigger = RB
ui-gamepad-LeftTrigger2 = LT
ui-gamepad-RightTrigger2 = RT
ui-gamepad-DPadUp = D-pad up
ui-gamepad-DPadDown = D-pad down
ui-gamepad-DPadLeft = D-pad left
ui-gamepad-DPadRight = D-pad right
ui-gamepad-LeftThumb = L3
ui-gamepad-RightThumb = R3
