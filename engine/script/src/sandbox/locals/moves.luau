-- Finds the name that an object has now, given the one that it had before an edit.
--
-- The earlier run has left hints: under `list[]`, a word for what each item held, and under the name of a factory's or
-- a block's local, a path that led to it.

local _, naming = ...
local named, aliases = naming.named, naming.aliases

-- No top level gives a longer name.
local MAX_NAME = 1000

-- The new place of each old item that is still there. Equal items go together, as near to their places as they can.
-- One that has no equal has been edited, if an item without one now follows its neighbor.
local function align(old, new)
	local places, is_taken, shorter = {}, {}, math.min(#old, #new)
	local function pair(from, to)
		places[from], is_taken[to] = to, true
	end
	for place = 1, shorter do
		if old[place] == new[place] then
			pair(place, place)
		elseif #old ~= #new then
			break
		end
	end
	for back = 0, shorter - 1 do
		local from, to = #old - back, #new - back
		if places[from] or is_taken[to] or old[from] ~= new[to] then
			break
		end
		pair(from, to)
	end
	local free = {}
	for to = #new, 1, -1 do
		if not is_taken[to] then
			free[new[to]] = free[new[to]] or {}
			table.insert(free[new[to]], to)
		end
	end
	for from, word in old do
		if not places[from] and free[word] and free[word][1] then
			pair(from, table.remove(free[word]))
		end
	end
	local last = 0
	for from = 1, #old do
		if not places[from] and last < #new and not is_taken[last + 1] then
			pair(from, last + 1)
		end
		last = places[from] or last
	end
	return places
end

local moves = {}

-- Makes two functions: one gives a name's successor, and the other says whether a list's items have moved.
function moves.follower(old_hints, new_hints)
	local lists, successors = {}, {}

	local function list_moves(old, now)
		local was, is = old_hints[`{old}[]`], new_hints[`{now}[]`]
		if was and is and was ~= is and lists[old] == nil then
			local items = string.split(was, " ")
			local list = { places = align(items, string.split(is, " ")), count = #items }
			for place = 1, list.count do
				list.has_moved = list.has_moved or list.places[place] ~= place
			end
			lists[old] = list
		end
		return lists[old]
	end

	local function follow(name)
		if successors[name] or #name > MAX_NAME then
			return successors[name] or name
		end
		-- A hint may lead back here.
		successors[name] = name
		local old, now = "", ""
		for part in string.gmatch(name, "[%.%[/]?[^%.%[/]*") do
			local place = tonumber(string.match(part, "^%[(%d+)%]$") or "")
			local list = place and list_moves(old, now)
			old ..= part
			now ..= if list and place <= list.count then `[{list.places[place] or `{place}, removed`}]` else part
			if named[now] == nil then
				local other = aliases[now] or old_hints[old] and follow(old_hints[old])
				now = if other and named[other] then other else now
			end
		end
		successors[name] = now
		return now
	end

	return follow, function(name)
		local list = list_moves(name, follow(name))
		return list and list.has_moved
	end
end

return moves
