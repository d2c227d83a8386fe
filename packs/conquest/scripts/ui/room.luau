--!strict
-- The room: take a seat or only watch, and choose any seat's character. Seats that are left alone get a random AI.

local cast = require("../rules/cast")
local look = require("./look")
local match = require("../rules/match")
local state = require("@conquest/state")
local ui = require("@base/ui")

type Seat = state.Seat
type View = look.View

local room = {}

local COLUMNS = 6
local WIDTH = 780

local function seat_row(seat: Seat, player: number, view: View): { Widget }
	local who = if seat.player == player then "you" elseif seat.player then "taken" else "sit"
	local character = if seat.character then look.name("character", seat.character) else look.say("random")
	return {
		ui.with(look.planet(seat.home), { width = 60, align = "left" }),
		ui.with(look.say(`room-{who}`), {
			button = `sit {seat.index}`,
			selected = who == "you",
			disabled = who == "taken",
			width = 130,
		}),
		ui.with(character, { button = `edit {seat.index}`, selected = view.editing == seat.index, width = 130 }),
	}
end

local function team_panel(game: Game, team: string, player: number, view: View): Widget
	local rows: { { Widget } } = {}
	for _, seat in state.of(game).seats do
		if seat.team == team then
			table.insert(rows, seat_row(seat, player, view))
		end
	end
	return { panel = { ui.with(look.team(team), { scale = 1.2 }), { grid = rows } }, color = look.team_color(team) }
end

local function gallery(seat: Seat): Widget
	local cards: { Widget } = {
		ui.with(look.say("random"), { button = "character", selected = seat.character == nil, width = 116 }),
	}
	for _, id in content.list("character") do
		local button: Widget = { button = `character {id}`, selected = seat.character == id, width = 116 }
		ui.add(cards, ui.with(look.name("character", id), button))
	end
	local rows: { { Widget } } = {}
	for first = 1, #cards, COLUMNS do
		table.insert(rows, table.move(cards, first, math.min(first + COLUMNS - 1, #cards), 1, {}))
	end
	return { grid = rows, height = 120 }
end

local function details(game: Game, seat: Seat): Widget
	local id = seat.character
	local character = if id then content.get("character", id) else nil
	if not id or not character then
		return look.say("room-random", nil, ui.DIM)
	end
	local strength, weapon = game.params.levels[1].strength, cast.weapon_of(game, id)
	local figures = {
		health = math.round(character.health * strength.health),
		shield = math.round(character.shield * strength.shield),
		speed = character.speed,
	}
	local arms: { Widget } = {
		{ button = "weapon -1", text = "<", scale = look.SMALL },
		look.icon("weapon", weapon, 1),
		ui.with(look.name("weapon", weapon, ui.GOLD), { width = 130 }),
		{ button = "weapon 1", text = ">", scale = look.SMALL },
	}
	return {
		row = {
			{ model = { kind = "character", id = id, team = seat.team }, scale = 1.3 },
			{
				column = {
					ui.with(look.name("character", id), { scale = 1.3 }),
					look.say("room-figures", figures, ui.DIM),
					{ row = arms },
				},
			},
		},
	}
end

function room.panel(game: Game, player: number, view: View): Widget
	local seat = state.of(game).seats[view.editing]
	local is_watching = state.seat_of_player(game, player) == nil
	local go = look.say(if view.is_ready then "room-waiting" else "room-ready")
	return {
		anchor = "center",
		modal = true,
		width = WIDTH,
		panel = {
			ui.with(look.name("mode", "main", ui.GOLD), { scale = 1.8 }),
			ui.with(look.say("room-goal", { deaths = game.params.players.deaths_to_expose }), { width = WIDTH - 40 }),
			{
				row = { team_panel(game, state.TEAMS[1], player, view), team_panel(game, state.TEAMS[2], player, view) },
			},
			look.say(
				"room-choose",
				{ planet = look.named("planet", seat.home.definition) },
				look.team_color(seat.team)
			),
			gallery(seat),
			details(game, seat),
			{
				row = {
					ui.with(look.say("room-watch"), { button = "watch", selected = is_watching, scale = 1 }),
					ui.with(go, { button = "ready", disabled = view.is_ready, scale = 1.4, color = ui.GOLD }),
				},
			},
		},
	}
end

-- Moves a person, with their character, to a free seat, or with none lets them only watch.
function room.sit(game: Game, player: number, view: View, seat: Seat?)
	if seat and seat.player then
		return
	end
	local old = state.seat_of_player(game, player)
	local character = if old then old.character else game.choices.character
	if old then
		old.player, old.character = nil, nil
	end
	if seat then
		seat.player, seat.character, view.editing = player, character, seat.index
	end
end

local function cycle_weapon(game: Game, character: string, by: number)
	state.of(game).weapons[character] = cast.weapon_beside(cast.weapon_of(game, character), by)
end

local function get_ready(game: Game, view: View)
	view.is_ready = true
	for _, player in game:players() do
		local other = look.views(game)[player]
		if not other or not other.is_ready then
			return
		end
	end
	match.count_down(game)
end

function room.click(game: Game, player: number, view: View, verb: string, object: string)
	local seats = state.of(game).seats
	local named: Seat?, edited = seats[tonumber(object) or 0], seats[view.editing]
	local may_edit = edited.player == nil or edited.player == player
	if verb == "sit" and named then
		room.sit(game, player, view, named)
	elseif verb == "watch" then
		room.sit(game, player, view, nil)
	elseif verb == "edit" and named then
		view.editing = named.index
	elseif verb == "character" and may_edit then
		edited.character = if table.find(content.list("character"), object) then object else nil
	elseif verb == "weapon" and may_edit and edited.character then
		cycle_weapon(game, edited.character, if object == "-1" then -1 else 1)
	elseif verb == "ready" then
		get_ready(game, view)
	end
end

return room
