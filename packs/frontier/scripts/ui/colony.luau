--!strict
-- The panel of one of the player's own colonies: what stands there, what it holds, and what could be built.

local look = require("./look")
local orders = require("@frontier/orders")
local rules = require("@frontier/rules")
local state = require("@frontier/state")
local ui = require("@base/ui")

type Colony = state.Colony
type Rules = rules.Rules

local colony_panel = {}

local LIST_HEIGHT = 375
local MINUTE = 60

local function plan_name(plan: orders.Plan): Widget
	return if plan.recipe then look.name("recipe", plan.recipe) else look.name("building", plan.building)
end

local function plan_tip(all: Rules, plan: orders.Plan): Widget
	local lines, building = { ui.with(plan_name(plan), { scale = 1 }) }, all.buildings[plan.building]
	local recipe = if plan.recipe then all.recipes[plan.recipe] else nil
	if recipe and next(recipe.inputs) then
		ui.add(lines, look.amounts("frontier-uses", recipe.inputs, MINUTE))
	end
	if recipe then
		ui.add(lines, look.amounts("frontier-makes", recipe.outputs, MINUTE))
	end
	for _, field in if building then { "power", "workers", "storage", "freight" } else {} do
		local amount = (building :: any)[field]
		if amount ~= 0 then
			local args = { amount = string.format("%+g", amount) }
			ui.add(lines, look.say(`frontier-adds-{field}`, args, if amount > 0 then ui.GOOD else ui.DIM))
		end
	end
	return { column = lines }
end

local function plot_status(all: Rules, plot: state.Plot): Widget
	local building = all.buildings[plot.building]
	if plot.paid and building then
		local share = if plot.hitch
			then rules.total(plot.paid) / rules.total(building.cost)
			else (plot.worked or 0) / math.max(building.seconds, 1)
		local words = if plot.hitch then look.hitch(plot.hitch) else look.say("frontier-building")
		return {
			bar = share,
			key = words.key,
			args = words.args,
			width = 150,
			color = if plot.hitch then "#b08030" else "#3f8fc0",
		}
	elseif plot.hitch then
		return ui.with(look.hitch(plot.hitch), { tip = ui.with(look.hitch(plot.hitch, true), { width = 260 }) })
	end
	return look.say("frontier-working", nil, ui.GOOD)
end

local function buildings_tab(all: Rules, colony: Colony): { { Widget } }
	local rows: { { Widget } } = {}
	for slot, plot in colony.plots do
		local pace = if plot.recipe and not plot.paid then `{math.round(plot.pace * 100)}%` else ""
		rows[#rows + 1] = {
			ui.with(plan_name(plot), { tip = plan_tip(all, plot) }),
			plot_status(all, plot),
			{ text = pace, scale = look.SMALL, color = ui.DIM, align = "right" },
			{ button = `demolish {slot}`, text = "×", scale = 0.7, tip = look.say("frontier-demolish") },
		}
	end
	return rows
end

local function goods_tab(all: Rules, colony: Colony): { { Widget } }
	local function figure(text: string, color: string?): Widget
		return { text = text, color = color, scale = look.SMALL, align = "right" }
	end
	local function rate(amount: number?, sign: string, color: string): Widget
		local by_minute = math.round((amount or 0) * MINUTE)
		return figure(if by_minute > 0 then `{sign}{by_minute}` else "", color)
	end
	local rows: { { Widget } } = { {} }
	for column, key in { "resource", "stock", "made", "used", "shipping" } do
		rows[1][column] =
			ui.with(look.say(`frontier-column-{key}`, nil, ui.DIM), { align = if column > 1 then "right" else nil })
	end
	for _, id in all.resources do
		local stock = colony.stock[id]
		if stock or colony.owed[id] or colony.inbound[id] then
			local policy = colony.policy[id] or "auto"
			local toggle = look.button(`policy {id}`, look.say(`frontier-policy-{policy}`), policy ~= "auto")
			rows[#rows + 1] = {
				look.resource(id),
				figure(`{math.floor(stock or 0)}`),
				rate(colony.made[id], "+", ui.GOOD),
				rate(colony.used[id], "-", ui.WARN),
				ui.with(
					toggle,
					{ scale = 0.7, width = 64, tip = ui.with(look.say("frontier-policies"), { width = 280 }) }
				),
			}
		end
	end
	return rows
end

-- Every recipe in the order of its product, and then the buildings that stand alone.
local function all_plans(all: Rules): { orders.Plan }
	local plans: { orders.Plan }, listed = {}, {}
	for _, resource in all.resources do
		for id, recipe in all.recipes do
			if recipe.outputs[resource] and not listed[id] then
				listed[id] = true
				plans[#plans + 1] = { building = recipe.building, recipe = id }
			end
		end
	end
	for id, building in all.buildings do
		if not building.hosts then
			plans[#plans + 1] = { building = id }
		end
	end
	return plans
end

local function build_tab(all: Rules, empire: state.Empire, colony: Colony): { { Widget } }
	local rows: { { Widget } } = {}
	for _, plan in all_plans(all) do
		local why_not = orders.why_not_build(all, empire, colony, plan)
		if not why_not or why_not == "frontier-no-slot" then
			local id = if plan.recipe then `make {plan.recipe}` else `build {plan.building}`
			local button = ui.with(
				look.button(id, plan_name(plan)),
				{ width = 140, disabled = why_not ~= nil, tip = plan_tip(all, plan) }
			)
			local cost = look.amounts(nil, all.buildings[plan.building].cost)
			rows[#rows + 1] = { button, if #(cost.row or {}) > 2 then { column = cost.row } else cost }
		end
	end
	return rows
end

local function gauge(key: string, used: number, most: number): Widget
	local color = if used > most then ui.BAD else "#3f8fc0"
	return { bar = used / math.max(most, 1), key = key, args = { used = used, most = most }, width = 115, color = color }
end

function colony_panel.lines(all: Rules, empire: state.Empire, colony: Colony, tab: string): { Widget }
	local hitch, tabs = look.worst_hitch(colony), {}
	for _, each in { "buildings", "goods", "build" } do
		ui.add(
			tabs,
			ui.with(look.button(`tab {each}`, look.say(`frontier-tab-{each}`), each == tab), { width = 115 })
		)
	end
	local rows = if tab == "goods"
		then goods_tab(all, colony)
		elseif tab == "build" then build_tab(all, empire, colony)
		else buildings_tab(all, colony)
	local lines: { Widget } = {
		look.deposits(colony.deposits),
		{
			row = {
				gauge("frontier-slots", #colony.plots, colony.slots),
				gauge("frontier-power", colony.demand.power, colony.supply.power),
				gauge("frontier-workers", colony.demand.workers, colony.supply.workers),
			},
		},
		{ row = tabs },
		{ grid = rows, width = look.RIGHT - 12, height = LIST_HEIGHT },
		-- This comes last because its length keeps changing, and would move the buttons from under the pointer.
		ui.with(
			if hitch then look.hitch(hitch, true) else look.say("frontier-all-well", nil, ui.GOOD),
			{ width = look.RIGHT }
		),
	}
	if #colony.expeditions > 0 then
		ui.add(
			lines,
			if next(colony.owed)
				then look.amounts("frontier-ship-waits", colony.owed)
				else look.say("frontier-ship-building")
		)
	end
	return lines
end

return colony_panel
