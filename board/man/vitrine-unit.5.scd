VITRINE-UNIT(5)

# NAME

vitrine-unit - unit.ini, the settings of one Vitrine screen

# DESCRIPTION

_/etc/vitrine/unit.ini_ belongs to one screen, and no new show changes it. It is
read when the player starts. A line with a mistake is reported, and its key
keeps its default. It may hold passwords, so only root and the group *vitrine*
can read it.

A password, PIN or key is taken whole or refused. Put it in quotes if it holds a
semicolon or a hash sign, or if a comment follows it. The admin page does not
open beyond loopback with a password that is short or easily guessed.

*vitrine ctl configure*, the admin page and MQTT change the name, PIN, groups,
hours, rotation, sound and, on the card image, Wi-Fi. They keep their changes in
_/var/lib/vitrine/settings.json_, and never write this file. For each key the
later change wins: one that is then edited here is obeyed at the next start.

*[unit]*
	The screen's name, and the PIN of its service menu. With *configure = no*,
	only this file counts.

*[display]*
	Output, mode, rotation, quality, and control of a TV over HDMI-CEC.

*[touch]*
	A digitiser that is mounted differently from its panel.

*[sound]*
	The sound card, if it is not to follow the screen.

*[hours]*
	The time zone, opening hours and closed days.

*[remote]*
	The admin page and MQTT. Both are off unless they are set here.

*[system]*
	Host name, Wi-Fi, SSH and USB updates. Only Vitrine's own card image acts
	on these.

# EXAMPLE

```
[unit]
name = gallery-07

[display]
rotate = 90

[hours]
timezone = Europe/London
open = Tue-Sun 09:45-17:15
```

# SEE ALSO

*vitrine*(1). *vitrine keys* lists every key.
