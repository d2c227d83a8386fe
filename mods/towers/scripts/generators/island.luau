--!strict
-- Places a tile for each letter of data/island.txt. Save that file, and a running match follows.

local TILE_SIZE = 2
-- The row and column of the letter that lies at the origin.
local MIDDLE_ROW, MIDDLE_COLUMN = 5, 9

-- Where a letter has two props, they alternate like the squares of a chessboard.
local LEGEND: { [string]: { string } } = {
	["."] = { "lawn", "dark_lawn" },
	["="] = { "paving" },
	["~"] = { "pond" },
	o = { "boulder" },
	b = { "bush", "flowers" },
	P = { "pine" },
	T = { "cherry" },
}

return function(data: Data)
	local placed: { [string]: any } = {}
	for row, line in string.split(data:text("data/island.txt"), "\n") do
		for column, letter in string.split(line, "") do
			if string.match(letter, "%S") then
				local props = assert(LEGEND[letter], `line {row} of data/island.txt has the unknown letter {letter}`)
				placed[`tile-{column}-{row}`] = {
					prop = props[(row + column) % #props + 1],
					position = vector.create(column - MIDDLE_COLUMN, 0, row - MIDDLE_ROW) * TILE_SIZE,
					-- Quarter turns in no plain pattern hide that the tiles repeat.
					rotation = vector.create(0, (row * 31 + column * column) % 7 * 90, 0),
				}
			end
		end
	end
	data:patch("mode", "main", { placed = placed })
end
