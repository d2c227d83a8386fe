weapon-railgun-railgun = Schienenkanone
    .description = Lädt langsam und schlägt in beide Richtungen aus.
