# Text that scripts show. The English names of definitions are in the TOML files.

towers-gold = { $gold } gold
towers-bounty = +{ $gold }
towers-lives =
    { $lives ->
        [one] Last life
       *[other] { $lives } lives
    }
towers-score = Score { $score } · Best { $best }

## Results

towers-won = The crystal is safe.
towers-lost = The crystal has fallen.
towers-result-waves = Waves held
towers-result-kills = Pests stopped
towers-result-lives = Lives left
towers-result-score = Score
towers-new-best = That is your best yet!
towers-old-best = Your best is { $best }.

## Waves

towers-wave = Wave { $wave } of { $waves }
towers-left = { $count } left
towers-next-wave = Wave { $wave } of { $waves } in { $seconds } s
towers-group = { $count } × { $name }
towers-call = Call it now, +{ $gold } gold [{ $key-action-call_wave }]

## Towers

towers-pick = { $name } [{ $hotkey }]
towers-title = { $name }, tier { $tier }
towers-damage = Damage { $damage }
towers-damage-next = Damage { $damage }, next { $better }
towers-upgrade = Upgrade for { $gold } [{ $key-action-upgrade }]
towers-sell = Sell for { $gold } [{ $key-action-sell }]

## Refusals

towers-only-lawn = Towers stand only on the lawn.
towers-too-poor = You need more gold for that tower.
towers-occupied = A pest is standing there.
towers-no-way = No way through
towers-blocks = That would block the way. Leave the pests a gap.

## Advice

towers-advice-build = Pests will follow the line to your crystal. Click the lawn to build towers along it.
towers-advice-call = Ready? Press { $key-action-call_wave } to call the first wave.
towers-advice-maze = Pests go round your towers. Build on the line to make their way longer. { $key-move } pans the view, and the wheel zooms.
towers-advice-upgrade = Build more, or click a tower to upgrade or sell it.
