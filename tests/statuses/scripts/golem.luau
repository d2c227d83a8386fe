return {
	before = {
		["base:status_applied"] = function(_, event)
			event.cancel = event.status == "t:poison"
		end,
	},
}
