test("every planet of a neutron star holds neutronium", function(t)
	local game, found = t:start("frontier:main", { seed = 1 }), 0
	for index = 0, 300 do
		if game:star(index).class == "neutron_stars:neutron" then
			for _, planet in game:system(index).planets do
				assert(planet.deposits.neutronium, `{planet.name} has none`)
				found += 1
			end
		end
	end
	assert(found > 0, "there is no neutron star")
end)
