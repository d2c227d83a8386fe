--!strict
-- All that gladiators adds to the screen. The window itself shows health, the gun and the keys.

local ride = require("@gladiators/ride")
local state = require("@gladiators/state")
local tutorial = require("@gladiators/tutorial")
local ui = require("@base/ui")
local waves = require("@gladiators/waves")

local hud = {}

local SMALL = 0.82
-- The last so many enemies of a wave are pointed out.
local STRAGGLERS = 2

local function progress(game: Game): Widget
	local match = state.of(game)
	local ids = content.get("level", match.level).waves
	local wave = { number = math.min(match.wave, #ids), waves = #ids }
	local row: { Widget } = {
		{ key = "gladiators-wave", args = wave, scale = 1.15 },
		{ key = "gladiators-enemies", args = { count = waves.left(game) }, color = ui.BAD },
		{ key = "gladiators-lives", args = { count = match.lives }, color = ui.GOOD },
		{ key = "gladiators-score", args = { score = match.score }, color = ui.GOLD },
	}
	local lines: { Widget } = { { row = row } }
	for _, boss in game:entities { tag = "boss" } do
		local name = { kind = boss.kind, id = boss.definition }
		local fraction = boss.health / boss.max_health
		lines[#lines + 1] =
			{ bar = fraction, key = "gladiators-name", args = { name = name }, color = ui.BAD, width = 340 }
	end
	return { panel = lines }
end

local function lesson_panel(lesson: state.Lesson): Widget
	local step = tutorial.STEPS[lesson.index]
	local color = if lesson.done_at then ui.GOOD else ui.GOLD
	local place = { number = lesson.index, lessons = #tutorial.STEPS }
	local lines: { Widget } = {
		{ key = "gladiators-lesson", args = place, color = ui.DIM, scale = SMALL },
		{ key = `gladiators-lesson-{step.key}`, width = 470, align = "left" },
		{ bar = lesson.count / step.times, color = color, width = 470 },
	}
	return { panel = lines, color = color }
end

local function banner(game: Game): Widget?
	local match = state.of(game)
	local shown, id = match.banner, content.get("level", match.level).waves[match.wave]
	if shown and game.time < shown.ends then
		return { panel = { { key = shown.key, args = shown.args, scale = 1.6, color = ui.GOLD } } }
	elseif match.phase == "pause" and id then
		local args = { name = { kind = "wave", id = id }, seconds = math.max(math.ceil(match.due - game.time), 1) }
		return { panel = { { key = "gladiators-coming", args = args, scale = 1.4, color = ui.WARN } } }
	end
	return nil
end

-- Names each mode that would break a shield aboard, in its color.
local function shields(gladiator: Entity, enemies: { Entity }): Widget?
	local weaknesses: { [string]: number } = {}
	for _, enemy in enemies do
		local tag: string? = content.get("character", enemy.definition).shell.weak_to
		if tag and enemy.shield > 0 then
			weaknesses[tag] = (weaknesses[tag] or 0) + 1
		end
	end
	local row: { Widget } = {}
	for _, id in content.get("character", gladiator.definition).secondaries do
		local weapon, count = content.get("weapon", id), 0
		for _, tag in weapon.tags do
			count += weaknesses[tag] or 0
		end
		if count > 0 then
			local color, args = weapon.projectile.color, { name = { kind = "weapon", id = id }, count = count }
			local label: Widget = { key = "gladiators-shields", args = args, color = color, scale = SMALL }
			row[#row + 1] = { panel = { label }, color = if id == gladiator.secondary then color else nil }
		end
	end
	return if #row > 0 then { anchor = "bottom", row = row } else nil
end

local function fallen(game: Game, seat: state.Seat): Widget
	local back_at = seat.back_at
	return {
		anchor = "center",
		key = if back_at then "gladiators-back" else "gladiators-out",
		args = { seconds = math.max(math.ceil((back_at or 0) - game.time), 1) },
		scale = 2,
	}
end

function hud.refresh(game: Game)
	if #game:players() == 0 then
		return
	end
	local match, enemies = state.of(game), state.enemies(game)
	local top: { Widget } = {}
	if match.lesson then
		top[1] = lesson_panel(match.lesson)
	elseif #content.get("level", match.level).waves > 0 then
		top[1] = progress(game)
	end
	top[#top + 1] = banner(game) :: any
	game:hud("top", { anchor = "top", column = top })

	local marked: { Entity } = if waves.left(game) <= STRAGGLERS then enemies else {}
	for index = 1, STRAGGLERS do
		game:hud(`straggler {index}`, if marked[index] then { arrow = marked[index], color = ui.BAD } else nil)
	end
	for _, seat in match.seats do
		local body = seat.body
		if seat.player and body then
			game:hud("own", if body.valid then shields(body, enemies) else fallen(game, seat), seat.player)
		end
	end
end

-- The carriage as it will be in a few seconds, and a word for what is coming.
function hud.miniature(game: Game)
	local carriage = state.of(game).carriage
	if #game:players() == 0 or not carriage.valid then
		return
	end
	local seconds = game.params.foresight
	local forward, up = ride.attitude(game, seconds)
	local note, is_here = ride.warning(game, seconds)
	local color = if not note then ui.DIM elseif is_here then ui.BAD else ui.WARN
	local lines: { Widget } = {
		{ key = "gladiators-ahead", args = { seconds = seconds }, color = ui.DIM, scale = SMALL },
		{ model = { kind = "prop", id = carriage.definition, forward = forward, up = up }, scale = 1.9 },
		{ key = `gladiators-track-{note or "clear"}`, text = note, color = color, scale = 1.15 },
	}
	game:hud("miniature", { anchor = "top_left", align = "center", panel = lines, color = if note then color else nil })
end

return hud
