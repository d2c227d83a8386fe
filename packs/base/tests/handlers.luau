--!strict

local handlers = require("@base/handlers")

test("merged handlers run in order, with their arguments, and the modules stay as they were", function()
	local heard: { string } = {}
	local function module(name: string): any
		local function hear(_: any, what: string)
			table.insert(heard, `{name} {what}`)
		end
		return table.freeze { migrate = hear, on = table.freeze { died = hear, [name] = hear } }
	end
	local merged: any = handlers.merge(module("a"), {}, module("b"))
	merged.migrate(nil, "1.0.0")
	merged.on.died(nil, "died")
	merged.on.b(nil, "alone")
	assert(table.concat(heard, ", ") == "a 1.0.0, b 1.0.0, a died, b died, b alone", table.concat(heard, ", "))
	assert(merged.tick == nil, "it has a handler that no module has")
end)

test("exports are gathered, and two of one name are an error", function()
	local first: Handlers, second: Handlers = { exports = { up = math.ceil } }, { exports = { down = math.floor } }
	local exports = assert(handlers.merge(first, second).exports, "there are none")
	assert(exports.up(1.5) == 2 and exports.down(1.5) == 1, "an export lost its result")
	assert(not pcall(handlers.merge, first, first), "one export hid another")
end)

test("a misspelt handler is kept, so that the engine reports it", function()
	local merged: any = handlers.merge({ strat = print } :: any)
	assert(merged.strat == print, "it was dropped")
end)
