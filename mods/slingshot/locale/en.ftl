slingshot-place = { $place } / { $racers }
slingshot-lap = Lap { $lap } of { $laps }
slingshot-standing =
    { $place }. { $team ->
        [green] Green
        [red] Red
        [blue] Blue
        [gold] Gold
        [violet] Violet
        [white] White
       *[other] { $team }
    }
