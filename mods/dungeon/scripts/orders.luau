--!strict
-- Turns clicks into orders, and carries them out: walk there, fight that, use this.

local travel = require("@base/travel")
local ui = require("@base/ui")

type Order = { target: Entity?, position: vector, journey: travel.Journey }

local USE_RANGE = 2.2
-- A click this near to a target means the target, since a running rat is hard to hit.
local CLICK_SLACK = 1.3
-- An idle hero takes on any monster this near.
local GUARD_RANGE = 2.8

local function give(hero: Entity, position: vector, target: Entity?)
	local order: Order = { target = target, position = position, journey = {} }
	hero.memory.order = order
end

local function is_target(entity: Entity): boolean
	return entity.valid and entity.team ~= "heroes" and (entity.max_health > 0 or entity.stats.prompt ~= nil)
end

local function pick(game: Game, click: WorldClickEvent): Entity?
	if click.entity and is_target(click.entity) then
		return click.entity
	end
	for _, entity in game:near(click.position, CLICK_SLACK) do
		if is_target(entity) then
			return entity
		end
	end
	return nil
end

-- Gives one tick's orders, and returns whether there is more to do.
local function carry_out(game: Game, hero: Entity, order: Order): boolean
	local target = order.target
	if target and not is_target(target) then
		return false
	elseif target and target.max_health > 0 then
		if hero:distance_to(target) < hero.weapon_range and hero:can_see(target) then
			hero:fire_at(target)
			return true
		end
	elseif target and hero:distance_to(target) < USE_RANGE then
		game:emit("used", { entity = target, player = hero.player })
		return false
	end
	return travel.walk(hero, order.journey, if target then target.position else order.position, 0.3) == bt.RUNNING
end

local function steer(game: Game, player: number, hero: Entity)
	local order: Order? = hero.memory.order
	local pointer = game:pointer(player)
	if order and not order.target and pointer and game:held(player, "walk") then
		order.position = pointer.position
	end
	-- An entity with no tree keeps its last orders, so take them back first.
	hero:stop()
	if not (order and carry_out(game, hero, order)) then
		hero.memory.order = nil
		local threat = hero:nearest_enemy(GUARD_RANGE)
		if threat and hero:can_see(threat) then
			give(hero, threat.position, threat)
		end
	end
end

local handlers: Handlers = {
	tick = function(game)
		for _, player in game:players() do
			local hero = game:controlled(player)
			if hero then
				steer(game, player, hero)
			end
		end
	end,
	on = {
		world_click = function(game, event)
			local hero = game:controlled(event.player)
			if hero and not event.secondary then
				local target = pick(game, event)
				give(hero, event.position, target)
				local mark: Shape = { ring = 0.5, position = target or event.position, width = 0.08, color = ui.GOLD, seconds = 0.5 }
				game:draw("click", mark, event.player)
			end
		end,
	},
}

return handlers
