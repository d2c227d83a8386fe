-- What an expression's reads are routed through. A pack's code can run only from a function or a metatable, so the
-- fence need not go up until the expression gets hold of one.

local natives, game = ...

local function is_engines(t)
	return rawequal(t, game) or rawget(t, natives.ENTITY) or rawget(t, natives.CONTENTS)
end

return function(raise_fence, is_lenient)
	-- Each table that has been read, and after it the key.
	local trail = {}
	local function check(value)
		if type(value) == "function" or type(value) == "table" and getmetatable(value) ~= nil and not is_engines(value) then
			raise_fence()
		end
		return value
	end
	local function read(t, key)
		if t == nil and is_lenient then
			return nil
		end
		local value = check(t[key])
		if type(t) == "table" and key ~= nil then
			trail[#trail + 1] = t
			trail[#trail + 1] = key
		end
		return value
	end
	local function receiver(value)
		if type(value) == "table" and not is_engines(value) then
			raise_fence()
		end
		return value
	end
	return read, receiver, trail
end
