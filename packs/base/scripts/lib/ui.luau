--!strict
-- Colors and small helpers for making a HUD's widgets.

local ui = {}

ui.DIM, ui.GOOD, ui.WARN, ui.BAD, ui.GOLD = "#9eb0ce", "#6ee6a0", "#ffc85c", "#ff6c70", "#ffe2a0"

-- Lines of news, oldest first. It is plain data: keep one for each player in `game.memory`, starting as `{}`.
export type Feed = { { widget: Widget, time: number } }

-- Like `table.insert`, but the type checker then knows that the table given is a widget.
function ui.add(list: { Widget }, widget: Widget)
	table.insert(list, widget)
end

-- A copy of `widget`, with these fields added or replaced.
function ui.with(widget: Widget, fields: Widget): Widget
	local merged: any = table.clone(widget)
	for field, value in fields :: any do
		merged[field] = value
	end
	return merged
end

-- A column of `lines`, with an image at its left if there is one.
function ui.with_icon(image: string?, lines: { Widget }): Widget
	local column: Widget = { column = lines }
	return if image then { row = { { image = image }, column } } else column
end

-- Whole minutes and seconds, such as "2:05".
function ui.clock(seconds: number): string
	return string.format("%d:%02d", seconds // 60, math.floor(seconds % 60))
end

-- Adds a line to a feed.
function ui.post(game: Game, feed: Feed, widget: Widget)
	table.insert(feed, { widget = widget, time = game.time })
end

-- The last `most` lines of a feed that are no older than `seconds`. It forgets the others.
function ui.recent(game: Game, feed: Feed, seconds: number, most: number): { Widget }
	while feed[1] and (game.time - feed[1].time > seconds or #feed > most) do
		table.remove(feed, 1)
	end
	local lines: { Widget } = {}
	for index, item in feed do
		lines[index] = item.widget
	end
	return lines
end

return ui
