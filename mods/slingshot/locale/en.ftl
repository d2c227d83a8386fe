slingshot-place = { $place } / { $racers }
slingshot-lap = Lap { $lap } of { $laps }
slingshot-standing = { $place }. { $team-name }
