VITRINE(1)

# NAME

vitrine - interactive signage player that needs no window system

# SYNOPSIS

*vitrine* [_command_] [_options_] [_show_]

*vitrine ctl* _verb_ [_argument_]

# DESCRIPTION

Plays _show_: a folder with a *show.ini*, a folder of pictures, videos, PDFs, pages,
models or shaders, or one such file. With no _show_ it plays the installed one,
or else the demo. See *vitrine-show*(5).

# COMMANDS

*render*
	Play off-screen on a virtual clock, and save what the screen would show.

*check*
	List every problem with its file, line and cause.

*bench*
	Time each scene on this device.

*hours*
	List the coming on and off times.

*devices*
	List the screens and input devices, and what each can do.

*doctor*
	Judge the board, player, mode, renderer, clocks, throttling, planes, decoder,
	sound, CEC, touch, clock and network, and say what to do about each. It
	disturbs no running player, and prints no secret.

*keys* [_name_]
	List the keys of every section, scene and effect, or of one. *--json* lists
	them all for programs.

*new* _folder_
	Write a show to start from, overwriting nothing. *--template* chooses one of
	those that *vitrine new --help* lists.

*ini* _show_
	Print the *show.ini* that plays a bare folder, or one file, as it plays now.
	What it cannot carry over is named on standard error.

*bake* _show_
	Have *chromium-headless-shell* lay out the show's styled HTML pages for
	*--size*, once, so that they play with no browser.

*edit* _folder_
	Open the editor on a folder, in a browser. Changes go to a draft, and reach
	the folder when they are published.

*fleet*
	Serve the page of all screens, from the MQTT broker that *--unit* names.
	It sends shows and settings to them, and serves the shows on port 8444.

*ctl*
	Talk to a running player: *status*, *scenes*, *goto* _scene_, *next*, *set*
	_name.key=value_, *save* _name.key=value_, *screenshot* _file_, *reload*, *screen* on|off,
	*install* _folder_or_zip_, *rollback*, *download* [--saved] _file.zip_,
	*notify* _text_, *visits* [--totals] [_yyyy-mm_].

*ctl configure* [_section.key=value_... | *reset* _section.key_... | -]
	Change this screen's settings for good, hand keys back to _unit.ini_, or
	list them. With -, the settings are the lines of standard input.

# OPTIONS

*vitrine --help* lists them all.

*--scene* _name_
	Start at this scene.

*--unit* _file_
	This screen's settings. See *vitrine-unit*(5).

*--set* _name.key=value_
	Override one key of a section or a scene, as in *display.rotate=90*.

*--backend* auto|kms|window|headless
	Where frames go. *auto* is a window on a desktop, else KMS.

*--size* _width_x_height_
	The panel's pixels, before rotation. Not for KMS. The default, *auto*, is the
	show's *size*, or else 1920x1080. One number is the longer side, in that shape.

*--like* pi3|pi4|mali400
	Keep to that GPU's limits. With *pi3* or *pi4*, *check* also names each clip,
	shader or mix of effects that the board is modelled not to keep up with, and
	says what to change.

*--input* _file_, *--record* _file_
	Replay a gesture file, or write one.

*--at* _seconds_, *-o* _file_, *--stats*
	For *render*: when the picture is taken, the PNG to write, and whether to
	print what was drawn.

*--full-redraw*
	Repaint everything on every frame.

*--socket* _path_
	The control socket.

*--from* _time_, *--days* _n_
	For *hours*: the start, in ISO 8601, and the span.

*--bench*
	For *doctor*: also play the demo's scenes, and give measured beside modelled
	frame rates, with the clocks under load.

*--facts* _file_, *--root* _folder_
	For *doctor*: judge a report saved with *--json*, or a copy of another
	machine's _/sys_ and _/proc_.

*--json*
	Print for programs.

# EXIT STATUS

0 if all is well; 1 for a problem with the show, the device or the request; 2
for wrong usage. *doctor* gives 1 for a fault, and 3 if it has only warnings.

# FILES

_/etc/vitrine/unit.ini_
	This screen's settings.

_/var/lib/vitrine_, _/var/cache/vitrine_
	The service's installed shows and configured settings, and its cache.

_/run/vitrine/control_
	The service's socket, open to root and the group *vitrine*.

# EXAMPLES

Boot to a show:

```
sudo systemctl enable --now vitrine
sudo vitrine ctl install gallery-3/
```

# SEE ALSO

*vitrine-show*(5), *vitrine-unit*(5), and the manual in
_/usr/share/doc/vitrine/docs_.
