-- Generated from the engine's declarations. Do not edit.

--- A node of a behavior tree.
declare extern type Node with
end

declare extern type Entity with
	--- Counts from 1 in spawn order, and is never used twice.
	id: number
	--- False once it is dead or dormant.
	valid: boolean
	--- This pack's own lasting state about it: a table of plain data. It goes after the `died` event.
	memory: any
	--- Its behavior's params, then a subtree's, then its `behavior_params`. Read-only.
	params: any
	--- Named values that all packs can read and assign. Tables are copied.
	stats: { [string]: any }
	--- The match.
	game: Game
	--- `character`, `vehicle`, `prop` or `planet`.
	kind: string
	--- The whole id of its definition.
	definition: string
	--- Its side. What has none is nobody's enemy.
	team: string?
	--- Whether its definition has this tag.
	function has_tag(self, tag: string): boolean
	--- Takes it out of the match, with no `died` event.
	function remove(self): ()
	--- The foot of a character or prop; the center of a vehicle or planet. Setting it teleports any but a planet.
	position: vector
	--- The middle of its body.
	center: vector
	--- The way that its top points.
	up: vector
	--- Meters a second. Setting it knocks nobody over, and moves the vehicle that it is aboard.
	velocity: vector
	--- The way that it faces. Setting it turns it at once, though a character stays upright and its orders turn it on.
	forward: vector
	--- Half its width, or a planet's radius.
	radius: number
	--- Whether it is on its feet, or has landed.
	grounded: boolean
	--- Whether no force moves it, as with a wall, a turret or what is attached. Its `velocity` then cannot be set.
	fixed: boolean
	--- The planet whose zone it is in.
	planet: Entity?
	--- Moves it at once, with the vehicle that it is aboard, and stops it.
	function teleport(self, position: vector, forward: vector?): ()
	--- Shoves it, in newton seconds. A hard shove may knock a character over.
	function push(self, impulse: vector): ()
	--- The person who plays it.
	player: number?
	--- The behavior that is playing it.
	behavior: string?
	--- Gives it another tree, once the running script has returned. With nil it goes back to its definition's.
	function set_behavior(self, id: string?, params: { [string]: any }?): ()
	--- The vehicle that it is aboard.
	vehicle: Entity?
	--- The character aboard it.
	pilot: Entity?
	--- What is left of its health. Setting it goes past shields and handlers, and cannot kill: `damage` does that.
	health: number
	--- Its definition's `health`, as modified, or 0 if it cannot be hurt.
	max_health: number
	--- What is left of its shield.
	shield: number
	--- Its definition's `shield`, as modified.
	max_shield: number
	--- Queues a `damage` event, which is dealt once the running script has returned. The dead take none.
	function damage(self, amount: number, attacker: Entity?, options: DamageOptions?): ()
	--- Queues its death, whatever health and shield it has or lacks. There is a `died` event, and no `damage`.
	function kill(self, attacker: Entity?, options: DamageOptions?): ()
	--- Goes this way until the next think, at a fraction of top speed given by the length. A vehicle with no such order slows, and in a planet's zone sinks until it lands.
	function move(self, direction: vector): ()
	--- Heads straight for a target, or on foot along the curve of the planet. Returns true, and stands still, when it is `within` that many meters (default 1). An entity with no tree goes on until it is there.
	function move_to(self, target: Entity | vector, within: number?): boolean
	--- For an entity with no tree: goes by each waypoint in turn, such as those from `path_to`, until it is `within` so many meters of the last (default 0.3). A character steps round what is in its way, and stops behind a crowd that is already there. Another order to move ends it.
	function move_along(self, waypoints: { vector }, within: number?): ()
	--- The direction that `move_to` would take, with the distance that way as its length.
	function course_to(self, target: Entity | vector): vector
	--- Takes back all its orders: where it was going, its aim, both triggers, its jump and its grapple. Letting go fires a charge.
	function stop(self): ()
	--- Jumps, if it is on its feet.
	function jump(self): ()
	--- Boards a free vehicle within 3 meters of its hull that is not an enemy's, and says whether it did. From then on its orders fly the vehicle.
	function board(self, vehicle: Entity): boolean
	--- Steps out of a turret, or of a vehicle that has landed, and says whether it did.
	function leave(self): boolean
	--- The point that it is told to aim at, by a person or a script.
	aim: vector?
	--- Whether either of its triggers is held.
	firing: boolean
	--- Whether its jump key is held, in the air too.
	jumping: boolean
	--- Turns toward a target until the next think, leading one that moves. With nil or the dead it does nothing.
	function aim_at(self, target: (Entity | vector)?): ()
	--- Aims as `aim_at` does, and holds the trigger until the next think. A weapon that charges fires at the first think without this.
	function fire_at(self, target: (Entity | vector)?): ()
	--- Like `fire_at`, with the second trigger.
	function fire_secondary_at(self, target: (Entity | vector)?): ()
	--- The weapon in its hand, or on the vehicle that it is aboard.
	weapon: string?
	--- That weapon's `range` or `melee.reach`, as modified, or 0 if it has none.
	weapon_range: number
	--- Takes the weapon at this place in its definition's list, from 1, and says whether there is one.
	function select_weapon(self, place: number): boolean
	--- Puts any weapon in its hand, until it selects another.
	function equip(self, weapon: string): ()
	--- The weapon on its second trigger.
	secondary: string?
	--- Selects one of its `secondaries`, by id or by place from 1, and says whether it has that one.
	function select_secondary(self, which: number | string): boolean
	--- The rounds in the magazine of its `weapon`, if that has one. It holds no more than `magazine.rounds`.
	ammo: number?
	--- Whether its `weapon` is being reloaded.
	reloading: boolean
	--- Starts to reload each weapon that it holds and that is not full, and says whether there was one.
	function reload(self): boolean
	--- How far its most charged weapon is charged, from 0 to 1, if it holds one that charges.
	charge: number?
	--- In a mode with `controls.targeting`, the enemy that is marked for a character on foot.
	target: Entity?
	--- Aims at a target, and keeps its grappling hook out until the next think.
	function grapple_at(self, target: Entity | vector): ()
	--- Where its grappling hook has caught.
	hook: vector?
	--- The straight distance from its center to a target's.
	function distance_to(self, target: Entity | vector): number
	--- The nearest character or vehicle of another team, seen or not. Without `range`, however far. `kind` keeps to one of the two.
	function nearest_enemy(self, range: number?, kind: string?): Entity?
	--- The other characters, vehicles and props within range, nearest first.
	function nearby(self, range: number, filter: Filter?): { Entity }
	--- For a planet: the point on its ground in this direction from its center, or `height` above that.
	function surface(self, direction: vector, height: number?): vector
	--- Whether nothing but characters, and what is `attach`ed, stands between its eyes and a target. `angle` is the whole width of its field of view, in degrees; by default it sees all round, however far.
	function can_see(self, target: Entity | vector, view: { range: number?, angle: number? }?): boolean
	--- Waypoints for walking to the free place nearest a target: round walls, up stairs and over a whole planet. With no way it is nil on a planet; elsewhere it leads as near as it can. Off a planet it always ends with the target.
	function path_to(self, target: Entity | vector): { vector }?
	--- A direction for `move`, bent round obstacles as its definition's `steering` says, or by the given method. On a path, which already leads round fixed props and scenery, give `ignore_fixed`.
	function steer(self, direction: vector, method: ("feelers" | "field")?, options: { ignore_fixed: boolean? }?): vector
	--- Multiplies what its definition says, in place of what this pack last set under `key`, for so long or else until nil takes that away. Health and shield keep their fractions.
	function modify(self, key: string, factors: Factors?, seconds: number?): ()
	--- Whether `modify` takes this path for it.
	function can_modify(self, path: string): boolean
	--- Puts it in one of its definition's `poses`, for so long or else until it is given another. Nil ends it.
	function pose(self, name: string?, seconds: number?): ()
	--- The pose that it holds.
	posed: string?
	--- Whether it has been knocked over.
	down: boolean
	--- Knocks a character over, for its `topple.seconds`.
	function topple(self): ()
	--- The living entities of its `mounts`, by name.
	function mounted(self): { [string]: Entity }
	--- The living entity that it is attached to, or whose `mounts` it came with.
	parent: Entity?
	--- The characters, vehicles and loose props that touch its `trigger`, in spawn order.
	function inside(self, filter: Filter?): { Entity }
	--- A random place from a prop's `spawns` with room for a body of this `radius` (0.5) and `height` (1.8), or nil after 64 tries. It is from the `floor` if there is one, unless `from` says.
	function spawn_point(self, options: { from: ("pool" | "floor")?, radius: number?, height: number? }?): vector?
	--- For a prop with a model: where in the world its node of this name is, such as an empty from Blender.
	function node(self, name: string): vector?
	--- Likewise for each node whose name starts with `prefix`, in order of name.
	function nodes(self, prefix: string?): { vector }
	--- The same nodes as `nodes`, each with its name and the way that it faces.
	function node_transforms(self, prefix: string?): { NodeTransform }
	--- Fixes it to another entity, at a `position` and a `rotation` in degrees in that one's frame. Nothing pushes it or bumps into it meanwhile. When its parent dies it is dropped, unless it `dies_with_parent`.
	function attach(self, parent: Entity, options: { position: vector?, rotation: vector?, dies_with_parent: boolean? }?): ()
	--- Frees it from its `parent`, where it is.
	function detach(self): ()
	--- Sends a fixed prop or a planet along a track, from its start. The track's origin is where it stood before it followed any. With nil it stops where it is.
	function follow(self, track: string?): ()
	--- A color, `#rrggbb`, that multiplies its own and its weapon's. A planet has none.
	tint: string?
	--- Whether it is drawn, with its health bar. It still collides, and agents still see it. A planet is always drawn.
	visible: boolean
	--- Whether players' pointers meet it, and their boxes select it. Set it to false to point through a hero or a roof.
	pickable: boolean
	--- Plays a clip of its model, blending into it over `blend` seconds. A `speed` below 0 plays it backward. After a clip that does not `loop`, a character goes back to its own clips and anything else keeps the last frame, unless `hold` says otherwise. Asking again for the clip that is looping does not restart it. Nil ends it.
	function animate(self, clip: string?, options: { loop: boolean?, speed: number?, blend: number?, hold: boolean? }?): ()
	--- Has it give off an effect's particles and light, in place of the one that this pack last set under `key`. The effect's sound plays once, as it starts. Nil takes it away.
	function effect(self, key: string, id: string?): ()
end

declare extern type Game with
	--- The tick being run. There are 60 in a second, and `start` runs at 0.
	tick: number
	--- The seconds that the match has run.
	time: number
	--- The whole id of the match's mode.
	mode: string
	--- The seed that the match began with.
	seed: number
	--- This pack's own lasting state, shared by its mode, rules and trees: a table of plain data.
	memory: any
	--- This pack's plain data that is kept from match to match.
	storage: any
	--- The params of the running mode or rule; in any other script, the mode's. Read-only.
	params: any
	--- Calls an export of a running mode or rule, of this pack or a dependency. Arguments and results are copied.
	function call(self, id: string, export: string, ...: any): ...any
	--- Calls the function that a definition's script returns, as that file's pack, with `game` and copies of the arguments.
	function call_script(self, script: string, ...: any): ...any
	--- Queues this pack's event `pack:name`. If its table has an `entity`, only that one's `bt.wait_for` hears it.
	function emit(self, name: string, event: any): ()
	--- Emits an event once, later. Returns the timer's number.
	function after(self, seconds: number, name: string, event: any): number
	--- Emits an event again and again. Returns the timer's number.
	function every(self, seconds: number, name: string, event: any): number
	--- Stops one of this pack's timers. Returns whether it was running.
	function cancel(self, timer: number): boolean
	--- Spawns a `character`, `vehicle`, `prop` or `planet`.
	function spawn(self, kind: string, id: string, options: SpawnOptions?): Entity
	--- The living entities, in spawn order.
	function entities(self, filter: Filter?): { Entity }
	--- The answers to the mode's lobby, by the choice's key.
	choices: { [string]: any }
	--- Ends the match after this tick. The first call decides. With no `winner` it is a draw. The window goes straight on to the mode `next`, or else shows the `results`.
	function finish(self, result: { winner: string?, next: string?, results: Results? }?): ()
	--- How the match has ended, once it has.
	result: { winner: string?, next: string? }?
	--- Adds 1, or `amount`, to a total that `starloom balance` shows. Totals are no part of the match, and the first 256 names are kept.
	function count(self, name: string, amount: number?): ()
	--- Has the window save the match after this tick, and `game.storage` with it. It waits if the last was under a second ago.
	function autosave(self): ()
	--- The entity with this key in the mode's `placed`. It is nil once that has died, or where there is no such key.
	function placed(self, key: string): Entity?
	--- The living entities of the mode's `placed`, by key.
	function all_placed(self): { [string]: Entity }
	--- Fires one round of any weapon from anywhere, with no `fired` event. It passes through the `attacker`, who gets the credit, and whose team it is on unless `team` says. A weapon that charges is at full charge unless `charge` says.
	function shoot(self, weapon: string, options: { position: vector, direction: vector, attacker: Entity?, team: string?, charge: number? }): ()
	--- The people in the match. There are none when the AI has every seat.
	function players(self): { number }
	--- Hands a character or vehicle to a player, and halts its tree. What they played before goes back to its own. With nil they watch.
	function control(self, player: number, entity: Entity?): ()
	--- Has a player's camera follow something for as long as they play nothing. With nil it chooses for itself.
	function watch(self, player: number, entity: Entity?): ()
	--- What a player plays. It is nil once that has died.
	function controlled(self, player: number): Entity?
	--- Whether a player is holding down one of the `actions` of the mode or of a rule.
	function held(self, player: number, action: string): boolean
	--- With `controls.pointer`, what a player points at. It is nil while they point at the HUD, or at nothing.
	function pointer(self, player: number): { position: vector, entity: Entity? }?
	--- Holds a player's camera to a shot, until the next. Nil gives it back.
	function camera(self, player: number, shot: CameraShot?): ()
	--- The characters, vehicles and props within range of a point, nearest first.
	function near(self, position: vector, range: number, filter: Filter?): { Entity }
	--- The pull of gravity at a point.
	function gravity(self, position: vector): vector
	--- The first entity or ground on a line. It passes through whatever `ignore` names or `filter` does not keep. With a `radius` it casts a ball, and gives where that ball's center stops. An entity in place of the options is ignored.
	function raycast(self, origin: vector, direction: vector, length: number, options: (Entity | { ignore: (Entity | { Entity })?, filter: Filter?, radius: number? })?): Hit?
	--- The characters, vehicles and props whose colliders touch a shape, in spawn order. A prop with no collider counts as a point.
	function overlap(self, volume: Volume, options: { ignore: (Entity | { Entity })?, filter: Filter? }?): { Entity }
	--- Likewise between any two places, but nil wherever there is no way. The walker's sizes are by default a plain character's.
	function path(self, from: Entity | vector, to: Entity | vector, walker: { radius: number?, height: number?, step: number?, slope: number? }?): { vector }?
	--- Puts the whole match at the start of a track, in place of the mode's `track`. With nil it stands still.
	function ride(self, track: string?): ()
	--- The track that the match rides.
	track: string?
	--- Where the match will be on its track, up to 60 seconds from now. It is nil with no track.
	function ahead(self, seconds: number): Station?
	--- Shows a widget to one player, or else to all, in place of the one that this pack last set under `key`. Nil takes it away.
	function hud(self, key: string, widget: Widget?, player: number?): ()
	--- For tests: what this pack shows under `key` to one player, or else to all, in reading order.
	function shown(self, key: string, player: number?): { Shown }?
	--- For tests: what a player is shown once the match has ended. `shown` has the table and the widgets, in reading order.
	function results(self, player: number): { won: boolean?, title: Shown?, text: Shown?, shown: { Shown } }?
	--- Draws a shape, or a list of them, for one player or else for all, in place of what this pack last drew under `key`. Nil takes it away.
	function draw(self, key: string, shape: (Shape | { Shape })?, player: number?): ()
	--- Plays a sound once: from a place, or else alike everywhere; to one player, or else to all.
	function sound(self, id: string, options: { position: vector?, player: number? }?): ()
	--- Shows an effect, with its sound. Its direction is up unless given.
	function effect(self, id: string, position: vector, options: { direction: vector?, team: string? }?): ()
	--- Loops a sound in place of the mode's `music`. With nil there is silence.
	function music(self, id: string?): ()
	--- The whole id of the match's galaxy.
	galaxy: string?
	--- Plays in this galaxy in place of the mode's.
	function use_galaxy(self, id: string): ()
	--- A generated star by its index from 0, or a placed one by its key or its index. An index past the last gives the star that would be there, so one that is in memory stays good when an edit lowers `stars`.
	function star(self, star: number | string): Star
	--- A star's system. It is made anew from the seed each time, so there is no need to keep it in memory.
	function system(self, star: number | string): System
	--- The indices of the stars within range of a star or a point, nearest first: at most `most` (default 100). The galaxy may have up to 10,000,000 stars.
	function stars_near(self, center: number | string | vector, range: number, most: number?): { number }
	--- Shows a player the map of the star `system`, or else the galaxy. `center` is the star that the galaxy map moves to, and `reach` how far round it is in view.
	function open_map(self, player: number, view: { system: (number | string)?, center: (number | string)?, reach: number? }?): ()
	--- Shuts a player's maps, unless the mode is played on them.
	function close_map(self, player: number): ()
	--- Puts a mark on one player's maps, or else on everyone's, in place of the one that this pack last set under `key`. Nil takes it away.
	function mark(self, key: string, mark: Mark?, player: number?): ()
end

--- What a generator is given.
declare extern type Data with
	--- The ids of a kind that are not hidden, sorted.
	function list(self, kind: string, tag: string?): { string }
	--- A finished definition, read-only; nil if there is none.
	function get(self, kind: string, id: string): any
	--- The ids that a definition had before, so that what is made from it can follow a rename.
	function formerly(self, kind: string, id: string): { string }
	--- An id as a name to define: `guns:rifle` gives `guns-rifle`.
	function name(self, id: string): string
	--- Writes a definition of this pack's, as `[KIND.NAME]` does, and returns its id.
	function define(self, kind: string, name: string, fields: { [string]: any }?): string
	--- Writes a patch to an id, a `#tag` or `*`, as `[patch.KIND.TARGET]` does.
	function patch(self, kind: string, target: string, fields: { [string]: any }): ()
	--- The text of one of this pack's files.
	function text(self, path: string): string
	--- The value in one of this pack's JSON files.
	function json(self, path: string): any
	--- The rows of one of this pack's CSV files, each keyed by the headings in the first.
	function csv(self, path: string, separator: string?): { { [string]: any } }
end

--- The entity that a tree is playing.
export type Agent = Entity

--- `bt.SUCCESS`, `bt.FAILURE` or `bt.RUNNING`.
export type Status = "SUCCESS" | "FAILURE" | "RUNNING"

--- One tick of an action. `state` is a table for this run alone.
export type ActionTick = (agent: Agent, state: any) -> ...any

--- `start` runs before the first `tick` of each run, `halt` when a running action is cut off, and `finish` last.
export type ActionSteps = { read start: ActionTick?, read tick: ActionTick?, read halt: ActionTick?, read finish: Finish?, read draw: Draw? }

--- How a run of an action or a scope has ended.
export type Ending = "success" | "failure" | "halted" | "error"

--- Runs once, however a run ends.
export type Finish = (agent: Agent, state: any, status: Ending) -> ...any

--- Seconds or a count. A function is called as the node starts.
export type Amount = number | (agent: Agent) -> ...any

--- Returns a `Shape` or a list of them, for the inspector to draw. Nothing else calls it, and it can only read. `state` is nil unless the node is a running action or scope.
export type Draw = (agent: Agent, state: any) -> ...any

--- What a mode's or rule's script returns. That of an entity or a weapon has only `before` and `on`.
export type Handlers = { start: ((game: Game) -> ())?, tick: ((game: Game) -> ())?, migrate: ((game: Game, from_version: string) -> ())?, reloaded: ((game: Game) -> ())?, before: BeforeHandlers?, on: OnHandlers?, exports: { [string]: any }? }

--- What a pack's test is given, to start one match and to run it.
export type Test = { start: (self: Test, mode: string, options: { seed: number?, players: number?, choices: { [string]: any }?, storage: any }?) -> Game, load: (self: Test, path: string) -> Game, result: (self: Test, agent: Entity | number, node: string) -> ("running" | "success" | "failure" | "halted")?, press: (self: Test, player: number, action: string) -> (), release: (self: Test, player: number, action: string) -> (), click: (self: Test, player: number, button: string) -> (), drag: (self: Test, player: number, from: string, to: string?) -> (), change: (self: Test, player: number, id: string, value: string | number | boolean) -> (), point: (self: Test, player: number, target: (Entity | vector)?) -> (), world_click: (self: Test, player: number, target: Entity | vector, options: { secondary: boolean? }?) -> (), world_select: (self: Test, player: number, entities: { Entity }) -> (), move: (self: Test, player: number, direction: vector?) -> (), aim: (self: Test, player: number, target: (Entity | vector)?) -> (), fire: (self: Test, player: number, held: boolean?) -> (), jump: (self: Test, player: number, held: boolean?) -> (), reload: (self: Test, player: number) -> (), interact: (self: Test, player: number) -> (), run: (self: Test, length: { seconds: number?, ticks: number? }) -> () }

--- How to spawn. A position below a planet's ground is lifted onto it. It stands upright, unless `up` is given too: then it faces exactly `forward`. Only a prop has a `scale`. `behavior` and `params` override the definition's `behavior` and `behavior_params`.
export type SpawnOptions = { team: string?, position: vector?, forward: vector?, up: vector?, scale: (number | vector)?, velocity: vector?, behavior: string?, params: { [string]: any }? }

--- Narrows a search to what fits every field given. `enemy_of` keeps what is on a team other than that one.
export type Filter = { kind: string?, team: string?, enemy_of: string?, tag: string?, definition: string? }

--- Where a camera is, what it looks at, and its field of view from top to bottom, from 1 to 170 degrees. What is left out stays as the player has it, and an entity is followed. The camera takes `seconds` to glide there, and as long to come back. `shake`, from 0 to 1, is a jolt that dies away; with no new view, it leaves the shot that is held.
export type CameraShot = { position: (Entity | vector)?, look_at: (Entity | vector)?, fov: number?, seconds: number?, shake: number? }

--- Where a ray ended. A planet's ground and scenery count as that planet.
export type Hit = { entity: Entity, position: vector, normal: vector, distance: number }

--- A shape with its middle at `position`, upright and facing `forward`. A box takes a `size`, and the others a `radius`; a cylinder and a capsule also take a `height`.
export type Volume = { shape: "sphere" | "box" | "cylinder" | "capsule", position: vector, radius: number?, height: number?, size: vector?, forward: vector? }

--- Multipliers, by path. Anything takes `health`, `shield`, `speed`, `damage`, `fire_rate`, and the numbers of a weapon, as in `["weapon.range"]`. Any other path is of a number in its own definition, such as `jump`. What a pilot has for weapons applies to its vehicle too.
export type Factors = { [string]: number? }

--- What the `damage` and `died` events say of the cause. A `weapon` brings its own tags.
export type DamageOptions = { tags: { string }?, weapon: string? }

--- A node of a model, in the world. Its `forward` is its +z in glTF, which is -Y in Blender.
export type NodeTransform = { name: string, position: vector, forward: vector, up: vector }

--- A piece of HUD. With none of the fields below, it is plain text. A `bar` is from 0 to 1 full, and as thick as its `height` (18 points). A `button` is given its id, which a `click` event brings back. It can be `disabled` or `selected`, and have an `icon`, which is an image file. One that is `draggable` can be dragged to another, which gives a `drag` event. Its `children` are a column of widgets, below any words. An `input` is given its id, and is a line to type in, of at most `max_length` characters (100, and up to 1,000). Its words show while it is empty. A `changed` event brings its `value` on Enter, or when the player leaves it. A `slider` is given its id. Its `value` is from `min` (0) to `max` (1), by `step` if that is given. A `toggle` is given its id, and its `value` is true or false. An `image` is a file, 32 points high before its `scale`. A `row` holds widgets from left to right. A `column` holds them from top to bottom. A `panel` is a column on a backing. A `grid` holds rows of widgets, lined up in columns. A `radar` maps the entities of these `kinds` within that many meters, with the camera's heading at the top. An `arrow` marks something in the world, or points to it from the screen's edge. A `model` is a small picture of a definition's look. A widget's words are the Fluent message `key` with the variables `args`, or `text` where no language has that message. A variable `{ kind = "weapon", id = "rifle" }` is that definition's name, and `{ action = "dash" }` that action's key. With `field = "description"` the first is its description, and `text` can itself be either. `color` is `#rrggbb`. `scale`, from 0.25 to 8, multiplies the size. `width` is a least width in points, at which its words and those inside it wrap; a column or grid taller than `height` scrolls; `align` is `left`, `center` or `right`; `tip` shows under the pointer. An outermost widget sits at its `anchor`, which is `top_left`, `top`, `top_right`, `left`, `center`, `right`, `bottom_left`, `bottom` or `bottom_right`, or else is pinned `over` an entity or a point. While one is `modal`, the pointer is free and the player's hands are off the controls.
export type Widget = { text: (string | Lookup)?, bar: number?, button: string?, disabled: boolean?, selected: boolean?, draggable: boolean?, icon: string?, children: { Widget }?, input: string?, value: (string | Lookup | number | boolean)?, max_length: number?, slider: string?, min: number?, max: number?, step: number?, toggle: string?, image: string?, row: { Widget }?, column: { Widget }?, panel: { Widget }?, grid: { { Widget } }?, radar: number?, kinds: { string }?, arrow: (Entity | vector)?, model: Miniature?, key: string?, args: { [string]: any }?, anchor: string?, over: (Entity | vector)?, modal: boolean?, color: string?, scale: number?, width: number?, height: number?, align: string?, tip: Widget? }

--- Words that the window looks up: a definition's `name` or `description`, or the key of an `action`.
export type Lookup = { kind: string?, id: string?, field: string?, action: string? }

--- The character, vehicle, prop, planet or weapon that a `model` widget shows. Without `forward` and `up` it turns slowly.
export type Miniature = { kind: string, id: string, team: string?, forward: vector?, up: vector? }

--- One widget that has words, with its other plain fields. A text or a variable that names a definition is its whole id.
export type Shown = { text: string, key: string?, args: { [string]: any }, bar: number?, button: string?, disabled: boolean?, selected: boolean?, draggable: boolean?, icon: string?, input: string?, max_length: number?, slider: string?, value: (number | boolean)?, min: number?, max: number?, step: number?, toggle: string? }

--- The screen at the end of a match. Without `won`, a player has won if the `winner` is the team of what they last played. `title` and `text` are words or text widgets, which take the place of *Victory* and the line below it. Each cell of the `table` is words, a number or a widget. `again` changes what *Play again* starts. An entry in `players` overrides any of those for one player.
export type Results = { won: boolean?, title: (string | Widget)?, text: (string | Widget)?, table: { { any } }?, widgets: { Widget }?, again: { mode: string?, choices: { [string]: any }? }?, players: { [number]: Results }? }

--- Something drawn in the world: a `line` through places, a `ring` of that radius, a `decal` (an image file), a `label` (words, or a text widget), or a `ghost` of a definition. All but a line need a `position`, and each follows the entities that it names. `width` is a line's or a ring's, and `size` a decal's, in meters; `fill` is the opacity inside a ring; `scale` multiplies the size of a label or a ghost. `up` is against gravity unless given. With `seconds` it goes away by itself.
export type Shape = { line: { Entity | vector }?, ring: number?, decal: string?, label: (string | Widget)?, ghost: { kind: string, id: string, team: string? }?, position: (Entity | vector)?, offset: vector?, up: vector?, forward: vector?, width: number?, fill: number?, size: number?, scale: number?, color: string?, opacity: number?, seconds: number? }

--- A star of the galaxy. `w` is its distance from the center in the plane, from 0 to 1. Only a placed star has a `key` or any `links`.
export type Star = { index: number, name: string, position: vector, w: number, class: string?, key: string?, links: { number } }

--- A planet or moon. `definition` is its `planet` type, `size` is from 0.7 to 1.3, and `deposits` holds the richness of each that it has.
export type Body = { name: string, definition: string, size: number, orbit: number, deposits: { [string]: number }, moons: { Body } }

--- What is round a star. `suns` are classes.
export type System = { name: string, suns: { string }, planets: { Body } }

--- A star, or a planet or moon by its place in the system, from 1.
export type Spot = { star: number, planet: number?, moon: number? }

--- A `Spot`, whose `star` may also be a placed star's key.
export type MarkSpot = Spot | any

--- Something on the maps. With `to` it is a route, along which its shape travels between the game times `departs` and `arrives`. `shape` is `ring` (the default, except on a route), `dot`, `diamond`, `arrow` or `none`. `range` draws a circle of that radius. `label` is a text widget, and `panel` any widget. A mark on a planet shows in its system, and any other on the galaxy map.
export type Mark = { at: MarkSpot, to: MarkSpot?, departs: number?, arrives: number?, shape: string?, range: number?, color: string?, scale: number?, label: Widget?, panel: Widget? }

--- A place on the ride, in the track's frame. `gravity` is what is felt there, in the match's frame. `point` is the last one passed, from 1, and `note` is that point's.
export type Station = { position: vector, forward: vector, up: vector, speed: number, gravity: vector, point: number, note: string? }

--- Something has been spawned. `player` is who asked for it from the palette.
export type SpawnedEvent = { entity: Entity, player: number? }

--- A person has joined the match, after `start`. Give them something to play with `game:control`.
export type JoinedEvent = { player: number }

--- A player has pressed one of the `actions` of the mode or of a rule.
export type ActionEvent = { player: number, action: string }

--- They have let go of it.
export type ActionReleasedEvent = { player: number, action: string }

--- A player has clicked the HUD button with this `id`.
export type ClickEvent = { player: number, button: string }

--- A player has dragged one HUD button, and dropped it on another, or else on the world.
export type DragEvent = { player: number, from: string, to: string? }

--- A player has changed an `input`, a `slider` or a `toggle` of the HUD.
export type ChangedEvent = { player: number, id: string, value: any }

--- With `controls.pointer`, what `game:pointer` gives for a player has changed. It comes while time is stopped, too.
export type PointerMovedEvent = { player: number, position: vector?, entity: Entity? }

--- With `controls.pointer`, a player has clicked in the world. `entity` is never a planet. `secondary` is the right button.
export type WorldClickEvent = { player: number, position: vector, entity: Entity?, secondary: boolean }

--- With `controls.pointer`, a player has dragged a box round these characters, vehicles and props, or the first 1,000. They can drag one only where a script handles this.
export type WorldSelectEvent = { player: number, entities: { Entity } }

--- A player has clicked on a map: on `spot`, or on nothing. `secondary` is the right button.
export type MapClickEvent = { player: number, spot: Spot?, secondary: boolean }

--- A player now looks at the `galaxy`, at the `system` of `star`, or at no map.
export type MapShownEvent = { player: number, map: string?, star: number? }

--- It has come to the end of a `move_along`, or as near as others leave room; or else it is on the wrong floor, or has been stuck for about eight seconds.
export type PathEndedEvent = { entity: Entity, arrived: boolean }

--- A character has boarded a vehicle.
export type BoardedEvent = { entity: Entity, vehicle: Entity }

--- A character is out of its vehicle.
export type LeftEvent = { entity: Entity, vehicle: Entity }

--- A weapon fires a round or is swung. `before` may change `position` and `direction`. If it cancels, no ammunition is spent, but the cooldown still starts.
export type FiredEvent = { entity: Entity, weapon: string, position: vector, direction: vector, charge: number?, cancel: boolean? }

--- A weapon's magazine is full again.
export type ReloadedEvent = { entity: Entity, weapon: string }

--- It has selected or been given another weapon, on its first trigger or its second.
export type EquippedEvent = { entity: Entity, weapon: string, previous: string?, secondary: boolean }

--- A shot or a swing has ended on `entity`, hurt or not, before any `damage`. Ground and scenery count as their planet. A shot with a `blast` that bursts by its fuse, its range or its release has no `entity`.
export type HitEvent = { weapon: string, attacker: Entity?, team: string?, entity: Entity?, position: vector, normal: vector, charge: number? }

--- Something is hurt. `before` may change `amount`, or cancel. `team` is the attacker's. `tags` are those given to `entity:damage`, and the weapon's own.
export type DamageEvent = { entity: Entity, amount: number, attacker: Entity?, team: string?, weapon: string?, tags: { string }, cancel: boolean? }

--- Something has died. If `before` cancels, it lives on with 1 health. `team` is the killer's.
export type DiedEvent = { entity: Entity, killer: Entity?, team: string?, weapon: string?, tags: { string }, cancel: boolean? }

--- A character, vehicle or loose prop has come into the `trigger` of a prop or vehicle.
export type EnteredEvent = { entity: Entity, trigger: Entity }

--- It is out of that trigger again, and still alive.
export type ExitedEvent = { entity: Entity, trigger: Entity }

--- Handlers, by event. A pack's own events are named `pack:name`.
export type BeforeHandlers = {
	fired: ((game: Game, event: FiredEvent) -> ())?,
	damage: ((game: Game, event: DamageEvent) -> ())?,
	died: ((game: Game, event: DiedEvent) -> ())?,
	[string]: any,
}

--- Handlers, by event. A pack's own events are named `pack:name`.
export type OnHandlers = {
	spawned: ((game: Game, event: SpawnedEvent) -> ())?,
	joined: ((game: Game, event: JoinedEvent) -> ())?,
	action: ((game: Game, event: ActionEvent) -> ())?,
	action_released: ((game: Game, event: ActionReleasedEvent) -> ())?,
	click: ((game: Game, event: ClickEvent) -> ())?,
	drag: ((game: Game, event: DragEvent) -> ())?,
	changed: ((game: Game, event: ChangedEvent) -> ())?,
	pointer_moved: ((game: Game, event: PointerMovedEvent) -> ())?,
	world_click: ((game: Game, event: WorldClickEvent) -> ())?,
	world_select: ((game: Game, event: WorldSelectEvent) -> ())?,
	map_click: ((game: Game, event: MapClickEvent) -> ())?,
	map_shown: ((game: Game, event: MapShownEvent) -> ())?,
	path_ended: ((game: Game, event: PathEndedEvent) -> ())?,
	boarded: ((game: Game, event: BoardedEvent) -> ())?,
	left: ((game: Game, event: LeftEvent) -> ())?,
	fired: ((game: Game, event: FiredEvent) -> ())?,
	reloaded: ((game: Game, event: ReloadedEvent) -> ())?,
	equipped: ((game: Game, event: EquippedEvent) -> ())?,
	hit: ((game: Game, event: HitEvent) -> ())?,
	damage: ((game: Game, event: DamageEvent) -> ())?,
	died: ((game: Game, event: DiedEvent) -> ())?,
	entered: ((game: Game, event: EnteredEvent) -> ())?,
	exited: ((game: Game, event: ExitedEvent) -> ())?,
	[string]: any,
}

declare bt: {
	SUCCESS: "SUCCESS",
	FAILURE: "FAILURE",
	RUNNING: "RUNNING",
	--- Succeeds if the function returns anything but `false` or `nil`.
	condition: (name: string, holds: (agent: Agent) -> ...any) -> Node,
	--- Does something, over any number of ticks. `true` and nothing mean success, and `false` failure.
	action: (name: string, run: ActionTick | ActionSteps) -> Node,
	--- Runs its children in turn until one fails.
	sequence: (node: { name: string?, draw: Draw?, [number]: Node }) -> Node,
	--- Runs its children in turn until one succeeds.
	selector: (node: { name: string?, draw: Draw?, [number]: Node }) -> Node,
	--- A sequence that starts from its first child every tick.
	reactive_sequence: (node: { name: string?, draw: Draw?, [number]: Node }) -> Node,
	--- A selector that starts from its first child every tick.
	reactive_selector: (node: { name: string?, draw: Draw?, [number]: Node }) -> Node,
	--- Ticks all its unfinished children. Ends at `success` successes (default: all) or `failure` failures (default: 1).
	parallel: (node: { name: string?, draw: Draw?, success: number?, failure: number?, [number]: Node }) -> Node,
	--- A selector that tries its children in a random order.
	random_selector: (node: { name: string?, draw: Draw?, [number]: Node }) -> Node,
	--- Tries its `bt.option`s from the highest score down, every tick. The running one gains `hysteresis`.
	utility_selector: (node: { name: string?, draw: Draw?, hysteresis: number?, [number]: Node }) -> Node,
	--- Scores its child for a utility selector, with a number. While the score is `nil`, the child is not tried.
	option: (node: { name: string?, draw: Draw?, score: (agent: Agent) -> ...any, [number]: Node }) -> Node,
	--- Swaps its child's success and failure.
	invert: (node: { name: string?, draw: Draw?, [number]: Node }) -> Node,
	--- Succeeds when its child ends.
	succeed: (node: { name: string?, draw: Draw?, [number]: Node }) -> Node,
	--- Fails when its child ends.
	fail: (node: { name: string?, draw: Draw?, [number]: Node }) -> Node,
	--- Repeats its child until it fails, or has succeeded `times` times.
	loop: (node: { name: string?, draw: Draw?, times: Amount?, [number]: Node }) -> Node,
	--- Repeats its child until it succeeds, or has failed `attempts` times.
	retry: (node: { name: string?, draw: Draw?, attempts: Amount?, [number]: Node }) -> Node,
	--- Halts its child and fails after `seconds`.
	timeout: (node: { name: string?, draw: Draw?, seconds: Amount, [number]: Node }) -> Node,
	--- Fails for `seconds` after its child has succeeded.
	cooldown: (node: { name: string?, draw: Draw?, seconds: Amount, [number]: Node }) -> Node,
	--- Runs its child to its end once, and gives that result ever after.
	once: (node: { name: string?, draw: Draw?, [number]: Node }) -> Node,
	--- Calls `start` before each run of its child, and `finish` however that ends. If `start` returns `false`, it fails with no `finish`.
	scope: (node: { name: string?, draw: Draw?, start: ActionTick?, finish: Finish?, [number]: Node }) -> Node,
	--- While its child runs or sleeps, calls `handler` for every such event that a `bt.wait_for` would hear.
	on: (node: { name: string?, draw: Draw?, event: string, handler: (agent: Agent, event: any) -> ...any, anyone: boolean?, [number]: Node }) -> Node,
	--- Succeeds after `seconds`.
	wait: (node: { name: string?, draw: Draw?, seconds: Amount, [number]: Node }) -> Node,
	--- Succeeds after an event whose `entity` is this agent, or that has none; with `anyone`, whoever it is about. `into` names a key of `agent.memory` to put the event in.
	wait_for: (node: { name: string?, draw: Draw?, event: string, into: string?, anyone: boolean?, [number]: Node }) -> Node,
	--- Another behavior's tree, run as its own pack, with `params` laid over its own.
	subtree: (behavior: string, params: { [string]: any }?) -> Node,
	--- In a behavior that replaces a node of another, the node that it replaces.
	original: () -> Node,
}

declare content: {
	--- A finished definition, read-only; nil if there is none.
	get: (kind: string, id: string) -> any,
	--- The id that a definition has now, given that or one that it had `formerly`; nil if there is none.
	resolve: (kind: string, id: string) -> string?,
	--- The ids of a kind that are not hidden, sorted.
	list: (kind: string, tag: string?) -> { string },
}

declare pack: {
	--- A bare id made whole, to hand to another pack's code.
	id: (id: string) -> string,
}

--- The version of each loaded pack.
declare packs: { [string]: string? }

--- The player's values for this pack's settings.
declare settings: { [string]: any }

--- Declares a test. Each further function is for the match that `game:finish { next }` leads to. Only files in `tests/` have it.
declare test: (name: string, body: (t: Test) -> (), ...(t: Test, game: Game) -> ()) -> ()
