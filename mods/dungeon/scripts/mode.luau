--!strict
-- Every level runs this script. Each module has the handlers of its own job.

local handlers = require("@base/handlers")

return handlers.merge(
	require("./level"),
	require("./party"),
	require("./orders"),
	require("./loot"),
	require("@dungeon/blasts").handlers,
	require("@dungeon/dialogue").handlers,
	require("./hud")
)
