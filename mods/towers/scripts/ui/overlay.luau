--!strict
-- What is drawn in the world: the route, a tower's range, and what a click would build.

local route = require("@towers/route")
local state = require("@towers/state")
local towers = require("@towers/towers")
local ui = require("@base/ui")

local overlay = {}

-- Keeps lines clear of the grass.
local LIFT = vector.create(0, 0.08, 0)

local function line(game: Game, corners: { vector }, width: number, color: string): Shape
	local points: { Entity | vector } = { route.portal(game) + LIFT }
	for _, corner in corners do
		table.insert(points, corner + LIFT)
	end
	return { line = points, width = width, color = color }
end

local function range_ring(id: string, plot: Entity, color: string): Shape
	return { ring = towers.weapon(id).range, position = plot.position + LIFT, width = 0.1, fill = 0.1, color = color }
end

-- A ghost with its range, and the route that it would leave.
local function preview(game: Game, id: string, plot: Entity): { Shape }
	local plinth, at = towers.fields(id).plinth, plot.position
	local corners = route.around(game, plinth, at)
	local color = if corners and towers.can_afford(game, id) then "#ffffff" else "#ff3040"
	return {
		range_ring(id, plot, color),
		{ ghost = { kind = "prop", id = plinth }, position = at, color = color, opacity = 0.7 },
		{ ghost = { kind = "vehicle", id = id }, position = at + towers.HEIGHT, color = color, opacity = 0.7 },
		if corners then line(game, corners, 0.1, "#ffffff") else { label = { key = "towers-no-way" }, position = at },
	}
end

local function hovered(game: Game, player: number): Entity?
	local pointer = game:pointer(player)
	return if pointer then pointer.entity else nil
end

local function cursor(game: Game, hand: state.Hand): { Shape }?
	local tile = hand.hovered
	local tower = towers.at(hand.selected) or towers.at(tile)
	if tower then
		return { range_ring(tower.turret.definition, tower.plot, ui.GOLD) }
	end
	return if tile and tile.valid and tile:has_tag("plot") then preview(game, hand.picked, tile) else nil
end

function overlay.show(game: Game, player: number, hand: state.Hand)
	hand.hovered, hand.affordable = hovered(game, player), towers.can_afford(game, hand.picked)
	local corners = route.from(game, route.portal(game))
	game:draw("route", if corners then line(game, corners, 0.24, "#ffe08a") else nil)
	game:draw("cursor", cursor(game, hand), player)
end

-- Trying a tower out rebuilds part of the navigation mesh, so this draws again only after a change.
function overlay.refresh(game: Game, player: number, hand: state.Hand)
	if hand.hovered ~= hovered(game, player) or hand.affordable ~= towers.can_afford(game, hand.picked) then
		overlay.show(game, player, hand)
	end
end

return overlay
