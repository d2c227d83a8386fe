# German. A definition's message is KIND-PACK-NAME; what is missing here is shown as the TOML has it.

## The sandbox

mode-base-sandbox = Sandkasten
    .description = Zwei Trupps kämpfen um einen kleinen Planeten. Misch mit, flieg davon oder setze alles aus jedem Paket ein.
mode-base-sandbox-team-blue = Blau
mode-base-sandbox-team-red = Rot
mode-base-sandbox-choice-character = Spielen als
mode-base-sandbox-choice-squad = Truppgröße
mode-base-empty = Leerer Raum
    .description = Gar nichts: ein Ort für Tests, und für Regeln, die ihn füllen.

sandbox-score =
    { $team ->
        [blue] Blau
        [red] Rot
       *[other] { $team }
    } { $kills }
sandbox-respawn = Zurück in { $seconds }

## Characters

character-base-trooper = Soldat
    .description = Kann alles, aber nichts am besten.
character-base-scout = Späher
    .description = Schnell und zerbrechlich. Nah ran und wieder weg.
character-base-heavy = Koloss
    .description = Langsam, geschützt und kaum vom Fleck zu bringen.
character-base-sniper = Scharfschütze
    .description = Trifft hart vom Rand der Welt und hasst Gesellschaft.
character-base-grenadier = Grenadier
    .description = Wirft Granaten über Deckung und Horizont.

## Weapons and vehicles

weapon-base-rifle = Gewehr
    .description = Schnelle, genaue Schüsse.
weapon-base-long_rifle = Präzisionsgewehr
    .description = Ein langsamer, exakter, schwerer Schuss.
weapon-base-chaingun = Maschinenkanone
    .description = Lange, streuende Salven.
weapon-base-scattergun = Schrotflinte
    .description = Eine Handvoll Schrot. Geh nah ran.
weapon-base-launcher = Granatwerfer
    .description = Eine langsame Granate, die der Krümmung des Planeten folgt und birst.
weapon-base-ship_cannon = Bordkanone
    .description = Lange, schwere Schüsse, immer paarweise.
vehicle-base-fighter = Jäger
    .description = Ein Sitz, zwei Triebwerke, landet überall.

## Props

prop-base-crate = Kiste
    .description = Lose und zerbrechlich.
prop-base-barricade = Barrikade
    .description = Deckung, die bleibt, wo man sie hinstellt.
prop-base-beacon = Leuchtfeuer
    .description = Markiert das Lager eines Teams.
prop-base-pine = Kiefer
prop-base-snowy_pine = Verschneite Kiefer
prop-base-oak = Eiche
prop-base-maple = Ahorn
prop-base-cactus = Kaktus
prop-base-grass = Gras
prop-base-flower = Blume
prop-base-rock = Fels
prop-base-sandstone = Sandstein
prop-base-basalt = Basalt
prop-base-crystal = Kristall
    .description = Leuchtet die ganze Nacht.

## Space

planet-base-meadow = Aue
    .description = Sanfte Hügel, Wälder und flache Seen.
planet-base-dune = Düne
    .description = Rote Tafelberge und ein paar grüne Tümpel.
planet-base-frost = Frost
    .description = Ein kleiner, heller Mond, auf dem jeder Sprung ein weiter ist.
planet-base-ember = Glut
    .description = Schwarzer Fels, schwere Schritte und glühende Meere.
planet-base-giant = Riese
    .description = Eine große, gestreifte Welt mit Ringen.
star-base-blue = Blauer Riese
star-base-white = Weißer Stern
star-base-yellow = Gelber Stern
star-base-orange = Oranger Zwerg
star-base-red = Roter Zwerg
star-base-brown = Brauner Zwerg
galaxy-base-barred = Das Schiffchen
galaxy-base-tight = Die Spule
galaxy-base-loose = Die Quaste
galaxy-base-ring = Der Reif
galaxy-base-spiral = Der Webstuhl
    .description = Zwei lange Arme, aus einem kurzen Balken gewunden.

## Behaviours

behavior-base-soldier = Soldat
    .description = Sucht den Feind, kämpft und zieht sich verletzt zurück, um sich zu erholen.
behavior-base-guard = Wache
    .description = Bekämpft jeden, der sich nähert, und kehrt auf ihren Posten zurück.
behavior-base-chase = Jagd
    .description = Jagt den nächsten Feind, wie weit er auch ist.
behavior-base-flee = Flucht
    .description = Läuft vor jedem Feind in Sicht davon.
behavior-base-patrol = Streife
    .description = Geht eine Runde und bekämpft, was ihr begegnet.
behavior-base-pilot = Pilot
    .description = Umkreist einen Planeten und duelliert sich mit feindlichen Schiffen.
