--!strict
-- Lets a mode or rule be made of modules that each have their own handlers.

local handlers = {}

type Handler = (...any) -> ()

local function in_turn(first: Handler, second: Handler): Handler
	return function(...)
		first(...)
		second(...)
	end
end

-- Adds the handlers of `from` after those of `into`. An unknown name is kept, for the engine to report.
local function append(into: any, from: any)
	for name, handler in from do
		local earlier = into[name]
		if name == "exports" then
			into.exports = earlier or {}
			for export, body in handler do
				assert(not into.exports[export], `two modules export "{export}"; rename one of them`)
				into.exports[export] = body
			end
		elseif type(handler) == "table" then
			into[name] = earlier or {}
			append(into[name], handler)
		else
			into[name] = if earlier then in_turn(earlier :: any, handler :: any) else handler
		end
	end
end

-- Makes one table of handlers out of several: `return handlers.merge(rules, screen)`. Those for the same thing run
-- in the order given. To the engine they are one handler, so they share the event's table, and an error skips the rest.
function handlers.merge(...: Handlers): Handlers
	local merged = {}
	for _, part in { ... } do
		append(merged, part)
	end
	return merged :: any
end

return handlers
