--!strict

local ui = require("@base/ui")

test("`with` changes a copy of a widget", function()
	local plain: Widget = { text = "a", scale = 1 }
	local large = ui.with(plain, { scale = 2 })
	assert(large.text == "a" and large.scale == 2 and plain.scale == 1, "a field is wrong")
end)

test("a clock rounds down", function()
	for seconds, shown in { [0] = "0:00", [59.9] = "0:59", [125] = "2:05", [3600] = "60:00" } do
		assert(ui.clock(seconds) == shown, `{seconds} is {ui.clock(seconds)}`)
	end
end)

test("a feed keeps its last few lines, for a while", function(t)
	local game, feed: ui.Feed = t:start("base:empty"), {}
	for _, text in { "a", "b", "c" } do
		ui.post(game, feed, { text = text })
		t:run { seconds = 1 }
	end
	local lines = ui.recent(game, feed, 10, 2)
	assert(#lines == 2 and lines[1].text == "b" and lines[2].text == "c", "they are not the last two")
	assert(#ui.recent(game, feed, 1.5, 2) == 1 and #feed == 1, "an old line was kept")
end)
