-- The metatables of `game`, entities and stats. A handle holds as plain fields what scripts read most, so that reading
-- those runs no code at all; the rest comes through here.

local natives, stats = ...
local CONTENTS = natives.CONTENTS

local function metatable(name, methods, getters, setters, unknown)
	local has_id = name == "entity"
	return {
		-- `rawget` is the quickest way to index by a variable.
		__index = function(self, key)
			local getter = rawget(getters, key)
			if getter then
				return (getter(if has_id then self.id else 0))
			end
			return rawget(methods, key) or unknown(key)
		end,
		__newindex = function(self, key, value)
			local setter = setters[key]
			if setter == nil then
				if getters[key] == nil and methods[key] == nil then
					unknown(key, true)
				end
				error(`{name}.{key} cannot be assigned`)
			end
			setter(self, value)
		end,
		__iter = function()
			error(`{name} has no fields to loop over`)
		end,
		__tostring = function(self)
			local id = rawget(self, natives.ENTITY)
			return if id then `{name} {id}` else name
		end,
	}
end

local function all_stats(self)
	return stats.all(rawget(self, CONTENTS))
end

local stats_metatable = {
	__index = function(self, name)
		return stats.get(rawget(self, CONTENTS), name)
	end,
	__newindex = function(self, name, value)
		stats.set(rawget(self, CONTENTS), name, value)
	end,
	__call = all_stats,
	__iter = all_stats,
}

return metatable, stats_metatable
