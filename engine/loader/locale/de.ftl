### Die Texte des Fensters.

ui-language-name = Deutsch

## Main menu

ui-tagline = Ändere das Spiel, während du es spielst.
ui-loading = Pakete werden geladen  { $percent } %
ui-loading-match = Modelle und Bilder werden geladen  { $percent } %
ui-games = Spiele
ui-play = Spielen
ui-continue = Fortsetzen
ui-load = Laden
ui-mods = Mods
ui-settings = Optionen
ui-quit = Beenden
ui-back = Zurück
ui-search = Suchen
ui-cancel = Abbrechen
ui-delete = Löschen
ui-delete-really = Wirklich löschen?
ui-and-more = { $first } und { $count } weitere
ui-cannot-start = Start nicht möglich
ui-cannot-start-help = Das Spiel startet von selbst, sobald dies behoben ist.
ui-no-modes = Kein geladenes Paket enthält ein Spiel.

## In a match

ui-paused = Pause
ui-match-summary = { $mode }  ·  { $time }  ·  Startwert { $seed }
ui-resume = Weiter
ui-save = Speichern
ui-main-menu = Hauptmenü
ui-victory = Sieg
ui-defeat = Niederlage
ui-match-over = Spiel beendet
ui-winner = Sieg für { $winner } nach { $time }
ui-no-winner = Kein Sieger nach { $time }
ui-ended = Nach { $time }
ui-play-again = Noch einmal
ui-dormant = Angehalten
ui-dormant-help = { $mode } ist nicht geladen. Das Spiel geht weiter, sobald sein Paket zurück ist.
ui-board = Einsteigen: { $ship }
ui-leave = Aussteigen
ui-speed = Tempo, m/s
ui-altitude = Höhe, m
ui-metres = { $count } m
ui-map-search = Stern suchen
ui-map-none-found = Kein Stern heißt so.
ui-map-enter = System ansehen
ui-map-galaxy = Zur Galaxie
ui-map-shut = Schließen ({ $key })
ui-map-planets = Planeten
ui-map-moons = Monde
ui-map-distance = Vom Zentrum
ui-map-radius = Radius
ui-map-gravity = Schwerkraft
ui-reloading = Lädt nach
ui-hint-move = Bewegen
ui-hint-jump = Springen
ui-hint-climb = Steigen
ui-hint-land = Sinken; zum Landen alle Tasten loslassen
ui-hint-turn = Drehen
ui-hint-pitch = Nase hoch, runter
ui-hint-throttle = Langsamer, schneller
ui-hint-next-secondary = Nächste Zweitwaffe
ui-hint-pan = Verschieben
ui-hint-zoom = Weiter, näher
ui-hint-fly-free = Frei fliegen
ui-hint-watch-next = Jemandem zusehen
ui-watching = Im Blick: { $name }
ui-hint-inspector = Inspektor
ui-hint-hide = Hinweise ausblenden
ui-left-stick = Linker Stick
ui-stick-forward = Stick hoch
ui-stick-backward = Stick runter
ui-stick-left = Stick links
ui-stick-right = Stick rechts
ui-palette = Palette
ui-palette-help = { $count } Treffer. Klicken platziert oder rüstet aus.
ui-team = Team
ui-no-team = Keines
ui-kind-any = Alle
ui-kind-character = Figuren
ui-kind-vehicle = Fahrzeuge
ui-kind-weapon = Waffen
ui-kind-prop = Objekte
ui-kind-planet = Planeten

## Notices

ui-reloaded = { $packs } in { $milliseconds } ms neu geladen
ui-packs-failed =
    { $count ->
        [one] Ein Paket wurde nicht geladen. Den Grund findest du unter Mods.
       *[other] { $count } Pakete wurden nicht geladen. Den Grund findest du unter Mods.
    }
ui-rejected = Änderung nicht übernommen
ui-rejected-help = Der bisherige Stand läuft weiter. Eine gespeicherte Korrektur wirkt sofort.
ui-script-fault = Skriptfehler
ui-script-fault-help = Das Spiel läuft weiter. Eine gespeicherte Korrektur wirkt sofort.
ui-script-warning = Skriptwarnung
ui-script-warning-help = Nichts ist fehlgeschlagen, aber das Skript tut vielleicht nicht, was gemeint war.
ui-times = { $count }-mal
ui-more-errors = { $count } weitere im Terminal

## Saves

ui-save-quick = Schnellspeicherung
ui-save-auto = Automatisch
ui-save-kept = Spielstand
ui-saved-quick = Schnell gespeichert
ui-saved-auto = Automatisch gespeichert
ui-saved-kept = Gespeichert
ui-not-saved = Nicht gespeichert: { $cause }
ui-not-saved-title = Nicht gespeichert
ui-stay = Bleiben
ui-try-again = Erneut versuchen
ui-leave-unsaved = Trotzdem verlassen
ui-loaded = Geladen
ui-loaded-differently = Mit anderen Paketen geladen: { $differences }
ui-not-loaded = Nicht geladen: { $cause }
ui-no-quick-save = Für dieses Spiel gibt es noch keine Schnellspeicherung.
ui-no-saves = Es gibt noch keine Spielstände.
ui-save-damaged = Spielstand nicht lesbar
ui-time-played = Spielzeit { $time }
ui-same-packs = Die Pakete sind dieselben wie beim Speichern.
ui-different-packs = Die Pakete haben sich geändert. Laden ist trotzdem möglich.
ui-save-lacks-mode = Sein Spiel ist nicht geladen. Installiere, aktiviere oder repariere das Paket, das es enthält.
ui-pack-added = { $pack } { $now } ist neu
ui-pack-missing = { $pack } { $saved } fehlt; seine Daten bleiben erhalten
ui-pack-edited = { $pack } { $now } wurde bearbeitet
ui-pack-updated = { $pack } war { $saved } und ist jetzt { $now }
ui-minutes-ago =
    { $count ->
        [0] gerade eben
        [one] vor einer Minute
       *[other] vor { $count } Minuten
    }
ui-hours-ago = vor { $count } Stunden
ui-days-ago = vor { $count } Tagen

## Mods

ui-mods-help = Weiter unten hat das letzte Wort; Benötigtes lädt immer zuerst. Ein ins Fenster gezogenes Zip wird installiert.
ui-safe-mode = Mit --safe gestartet: Der Mod-Ordner wird nicht geladen.
ui-working = In Arbeit …
ui-packs-loaded = { $loaded } von { $count } geladen
ui-all-on = Alle an
ui-all-off = Alle aus
ui-open-folder = Ordner öffnen
ui-restore = Zurückholen
ui-profile = Profil
ui-new-profile = Neu
ui-profile-name = Name
ui-create = Anlegen
ui-export = Exportieren
ui-profile-exists = Es gibt schon ein Profil namens { $name }.
ui-exported = { $path } geschrieben. Andere können die Datei in ihr Fenster ziehen.
ui-imported = Als Profil { $name } importiert.
ui-installed = { $packs } installiert
ui-removed = { $pack } entfernt. Zurückholen macht das rückgängig.
ui-restored = { $pack } zurückgeholt
ui-also-enabled = Ebenfalls aktiviert, benötigt von { $pack }: { $others }
ui-also-disabled = Ebenfalls deaktiviert, weil sie { $pack } brauchen: { $others }
ui-tab-pack = Paket
ui-tab-conflicts = Konflikte ({ $count })
ui-tab-problems = Probleme ({ $count })
ui-status-loaded = geladen
ui-status-warned = Warnungen
ui-status-held = zurückgehalten
ui-status-failed = fehlerhaft
ui-status-disabled = deaktiviert
ui-status-shadowed = andere Kopie
ui-status-missing = nicht installiert
ui-status-other-version = { $version } ist installiert
ui-advice-held = Die neueste Fassung ist nicht verwendbar, daher läuft die letzte fehlerfreie weiter.
ui-advice-unreadable = Diese Datei ist nicht als Paket lesbar. Lade sie erneut herunter oder frage beim Autor nach.
ui-advice-others = Es passt nicht zu deinen Paketen. Installiere, aktiviere oder deaktiviere das unten genannte.
ui-advice-broken = Es enthält einen Fehler und wird ausgelassen; der Rest des Spiels läuft. Suche ein Update oder schicke dem Autor den Text unten.
ui-advice-shadowed = Eine andere Kopie dieses Pakets wird verwendet.
ui-by = von { $authors }
ui-built-in = Mitgeliefert
ui-load-first = Zuerst laden
ui-load-last = Zuletzt laden
ui-pin = Diese Version verwenden
ui-unpin = Neueste Version verwenden
ui-remove = Entfernen
ui-reset = Standard
ui-needs = Benötigt
ui-optional = optional
ui-conflicts = Konflikte
ui-wins = { $pack } gewinnt
ui-later-wins = Das später geladene Paket gewinnt
ui-prefer = Bevorzugen
ui-no-conflicts = Kein Feld ist zwischen Paketen umstritten.
ui-no-problems = Kein Paket hat ein Problem.
ui-more-problems = `starloom check` zeigt { $count } weitere.

## Settings

ui-display = Anzeige
ui-language = Sprache
ui-quality = Qualität
ui-quality-low = Niedrig
ui-quality-medium = Mittel
ui-quality-high = Hoch
ui-interface-scale = Menügröße
ui-fullscreen = Vollbild
ui-show-hints = Hinweise zeigen
ui-sound = Ton
ui-volume-master = Gesamt
ui-volume-music = Musik
ui-volume-effects = Effekte
ui-camera = Kamera
ui-sensitivity = Empfindlichkeit
ui-invert-look = Y-Achse umkehren
ui-controls = Steuerung
ui-keyboard = Tastatur, Maus
ui-gamepad = Gamepad
ui-unbound = Nicht belegt
ui-press-one = Drücken …
ui-reset-controls = Steuerung zurücksetzen
ui-settings-damaged = Deine Einstellungen sind nicht lesbar. { $cause }
ui-settings-not-saved = Deine Einstellungen wurden nicht gespeichert: { $cause }
ui-control-forward = Vorwärts
ui-control-backward = Rückwärts
ui-control-left = Links
ui-control-right = Rechts
ui-control-jump = Springen, steigen
ui-control-descend = Sinken
ui-control-fire = Feuern
ui-control-secondary = Zweitwaffe feuern
ui-control-grapple = Enterhaken
ui-control-reload = Nachladen
ui-control-interact = Ein-, aussteigen, Zweitwaffe
ui-control-faster = Schneller
ui-control-slower = Langsamer
ui-control-next-weapon = Nächste Waffe
ui-control-previous-weapon = Vorige Waffe
ui-control-palette = Palette
ui-control-maps = Galaxiekarte
ui-control-pointer = Halten für Mauszeiger
ui-control-hints = Hinweise
ui-control-freeze = Zeit anhalten und fortsetzen
ui-speed-paused = Pause
ui-control-quick-save = Schnell speichern
ui-control-quick-load = Schnell laden

## Keys and buttons, by the names that settings.toml uses. One without a message is shown by that name.

ui-key-Space = Leertaste
ui-key-ShiftLeft = Umschalt
ui-key-ControlLeft = Strg
ui-key-AltLeft = Alt
ui-key-ArrowUp = Hoch
ui-key-ArrowDown = Runter
ui-key-ArrowLeft = Links
ui-key-ArrowRight = Rechts
ui-mouse-Left = Maus links
ui-mouse-Right = Maus rechts
ui-mouse-Middle = Maus Mitte
ui-mouse-Back = Maus zurück
ui-mouse-Forward = Maus vor
ui-gamepad-South = A
ui-gamepad-East = B
ui-gamepad-West = X
ui-gamepad-North = Y
ui-gamepad-LeftTrigger = LB
ui-gamepad-RightTrigger = RB
ui-gamepad-LeftTrigger2 = LT
ui-gamepad-RightTrigger2 = RT
ui-gamepad-DPadUp = Kreuz oben
ui-gamepad-DPadDown = Kreuz unten
ui-gamepad-DPadLeft = Kreuz links
ui-gamepad-DPadRight = Kreuz rechts
ui-gamepad-LeftThumb = L3
ui-gamepad-RightThumb = R3
