-- Keeps what play has changed of what top levels made, through saves, edits and later top levels.
--
-- A top level always runs on other files as their top levels left them, so it does the same whenever it runs.

local natives, naming, moves, changes, definitions, globals = ...
local name_of, is_sealed, named = natives.values.name_of, natives.values.is_sealed, naming.named

local locals = { name_of = name_of, update_definition = definitions.update, list_definitions = definitions.list }

-- By file. `retired` are those that a reload has dropped, and whose changes it has yet to carry over.
local modules, retired, prefixes = {}, {}, {}
-- The modules that the running top level can reach, and their changes, which are undone while it runs.
local reached, paused_values, paused_notes = {}, {}, {}
-- Changes that have come from a save, or whose files are absent.
local waiting_values, waiting_notes, waiting_hints = {}, {}, {}
-- By file, a function that has captured all the locals of a top level that is running.
local declaring = {}
-- Whether anything may refer to an object that its file has made again since.
local has_stale = false

local function is_loaded(name)
	return prefixes[string.match(name, "^.-: ") or ""] == true
end

local function reached_cells()
	local cells = {}
	for _, module in reached do
		table.move(module.cells, 1, #module.cells, #cells + 1, cells)
	end
	return cells
end

function locals.name_game(game)
	name_of[game], named.game = "game", game
end

-- Few packs keep one, so they are named only when a save meets something that has no name.
function locals.name_globals()
	naming.name_globals(globals)
end

-- The running top level has required a file that has run before. Returns whether it had not reached that yet.
function locals.reach(file)
	local module = modules[file]
	if module == nil or table.find(reached, module) then
		return false
	end
	local notes = {}
	changes.collect(module, paused_values, notes)
	changes.revert(notes)
	for name, note in notes do
		paused_notes[name] = note
	end
	table.insert(reached, module)
	return true
end

function locals.declare(closure)
	if natives.is_top_level() then
		declaring[natives.file_of(closure)] = closure
	end
end

function locals.adopt(file, prefix, value, own_globals)
	local module = { file = file, prefix = prefix, names = {}, cells = {}, tables = {}, hints = {}, declaring = declaring[file] }
	local roots = { { name = `{prefix}return`, value = value }, { name = `{prefix}_G`, value = own_globals } }
	naming.adopt(module, roots, reached_cells())
	changes.rebase(module)
	modules[file], prefixes[prefix] = module, true
	table.insert(reached, module)
end

-- The outermost top level has ended. Returns the other files whose tables or locals it has changed.
function locals.resume(file)
	local written, roots = {}, {}
	for _, module in reached do
		local rewritten = changes.rebase(module)
		table.insert(written, #rewritten > 0 and module.file ~= file and module.file or nil)
		for _, object in rewritten do
			if name_of[object] == nil then
				table.insert(roots, { name = string.sub(object.name, 1, -2), value = object.initial })
			else
				local suffixes, values = naming.new_fields(object)
				for _, suffix in suffixes do
					table.insert(roots, { name = name_of[object] .. suffix, value = values[suffix] })
				end
			end
		end
	end
	-- What it has only handed to another file, such as a listener, is still its own.
	if #roots > 0 and modules[file] then
		naming.adopt(modules[file], roots, reached_cells())
		changes.rebase(modules[file])
	end
	for name, note in paused_notes do
		changes.apply(name, paused_values[name], note, false)
	end
	for _, module in reached do
		module.declaring = nil
	end
	reached, paused_values, paused_notes, declaring = {}, {}, {}, {}
	return written
end

function locals.retire(file)
	local module = modules[file]
	if module then
		for _, name in module.names do
			named[name], naming.aliases[name] = nil, nil
		end
		table.insert(retired, module)
		modules[file], prefixes[module.prefix], has_stale = nil, nil, true
	end
end

-- The locals of a file that play can change, as they are now, for a designer to read.
function locals.view(file)
	local module, view = modules[file], {}
	if module == nil then
		return nil
	elseif module.own == nil then
		module.own = {}
		for _, name in module.names do
			local own, sign = string.match(name, "^([%a_][%w_]*)(=?)$", #module.prefix + 1)
			if own and own ~= "return" and own ~= "_G" and (sign == "=" or module.own[own] == nil) then
				module.own[own] = named[name] or named[naming.aliases[name]]
			end
		end
	end
	for name, object in module.own do
		view[name] = if name_of[object] then object else natives.get_upvalue(object.closure, object.index)
	end
	return table.freeze(view)
end

local function collect_loaded(values, notes)
	for _, module in modules do
		changes.collect(module, values, notes)
	end
	return values, notes
end

local function add_hints(hints, from)
	for _, module in from do
		for name, hint in module.hints do
			hints[name] = hint
		end
	end
	return hints
end

function locals.collect()
	local values, notes = collect_loaded(table.clone(waiting_values), table.clone(waiting_notes))
	return values, notes, add_hints(table.clone(waiting_hints), modules)
end

-- Returns the changes so far, and a function that undoes all later ones.
function locals.checkpoint()
	local values, notes = collect_loaded({}, {})
	return values, function()
		changes.revert((select(2, collect_loaded({}, {}))))
		for name, note in notes do
			changes.apply(name, values[name], note, false)
		end
	end
end

function locals.restore(values, notes, hints)
	waiting_values, waiting_notes, waiting_hints = values or {}, notes or {}, hints
	has_stale = has_stale or notes ~= nil
end

-- Gives a table from a save the name that it had.
function locals.rename(t, name)
	name_of[t], has_stale = name, true
	definitions.restore(t, name)
end

-- Stands for a function from a save until its file has run, and for good if that no longer makes it.
function locals.placeholder(name)
	if string.sub(name, 1, 2) == "_G" then
		locals.name_globals()
	end
	local placeholder = named[name] or function()
		error(`\`{name}\` was kept in play, and an edit has since removed it`)
	end
	name_of[placeholder], has_stale = name_of[placeholder] or name, true
	return placeholder
end

-- Points all that can be reached from `roots` at what `follow` says that it has become. Returns whether it met a function
-- that has no name, and so goes on with old code.
local function replace_stale(roots, follow)
	local waiting, successors, has_nameless = roots, {}, false
	local function successor(value)
		local kind = type(value)
		if kind ~= "table" and kind ~= "function" then
			return value
		elseif successors[value] == nil then
			local name, is_data = name_of[value], kind == "table" and not is_sealed(value)
			name = if name and not rawequal(named[name], value) then follow(name) else name
			local now = name and named[name]
			if name and definitions.is_one(value) then
				successors[value] = value
			elseif now and (not is_data or type(now) == "table") then
				successors[value] = now
			elseif is_data then
				-- One that its file no longer makes is an ordinary table from now on.
				name_of[value] = if name and not is_loaded(name) then name else nil
				successors[value], waiting[#waiting + 1] = value, value
				has_stale = has_stale or name_of[value] ~= nil
			else
				has_nameless = has_nameless or kind == "function" and name == nil
				successors[value] = if name then locals.placeholder(name) else value
			end
		end
		return successors[value]
	end
	while #waiting > 0 do
		local t, stale = table.remove(waiting), nil
		for key, value in next, t do
			local kind = type(value)
			if
				(kind == "table" or kind == "function") and not rawequal(successor(value), value)
				or type(key) ~= "string" and not rawequal(successor(key), key)
			then
				stale = stale or {}
				stale[key] = value
			end
		end
		if stale then
			local is_frozen = table.isfrozen(t)
			natives.set_frozen(t, false)
			for key in stale do
				rawset(t, key, nil)
			end
			for key, value in stale do
				rawset(t, successor(key), successor(value))
			end
			natives.set_frozen(t, is_frozen)
		end
		if getmetatable(t) ~= nil then
			natives.set_metatable(t, successor(natives.metatable_of(t)))
		end
	end
	return has_nameless
end

-- Moves old changes to the names that they have now. Where an edit has joined two objects, one that has kept its name wins.
local function move_changes(old_values, old_notes, values, notes, follow, has_moved)
	local names = {}
	for name in old_notes do
		names[#names + 1] = name
	end
	table.sort(names)
	for _, name in names do
		local now, note = follow(name), old_notes[name]
		if now == name or old_notes[now] == nil or follow(now) ~= now then
			values[now], notes[now] = old_values[name], note
			note.list = if note.list and has_moved(name) then "moved" else note.list
		end
	end
end

local function carry_changes_over(handles, roots)
	local values, notes = collect_loaded({}, {})
	changes.revert(notes)
	for name in notes do
		waiting_notes[name] = nil
	end
	for _, module in retired do
		changes.collect(module, waiting_values, waiting_notes)
	end
	local follow, has_moved = moves.follower(add_hints(waiting_hints, retired), add_hints({}, modules))
	move_changes(waiting_values, waiting_notes, values, notes, follow, has_moved)
	for _, handle in handles do
		roots[#roots + 1] = handle.memory
	end
	table.move({ values, notes }, 1, 2, #roots + 1, roots)
	has_stale = false
	local has_nameless = replace_stale(roots, follow)
	retired, waiting_values, waiting_notes = {}, {}, {}
	for name, note in notes do
		if is_loaded(name) then
			changes.apply(name, values[name], note, true)
		else
			waiting_values[name], waiting_notes[name], has_stale = values[name], note, true
		end
	end
	return has_nameless
end

-- Ends a load or a reload, once the files have run again. `roots` is a list of the pack's lasting tables.
function locals.carry_over(handles, roots)
	local has_nameless = has_stale and carry_changes_over(handles, roots)
	for name in waiting_hints do
		if is_loaded(name) then
			waiting_hints[name] = nil
		end
	end
	return has_nameless
end

return locals
