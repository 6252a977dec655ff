VITRINE-SHOW(5)

# NAME

vitrine-show - show.ini, which lists a Vitrine show's scenes

# DESCRIPTION

A show is a folder. Its *show.ini* is UTF-8 text, with one *[show]* section and
a *[scene* _name_*]* section for each scene. A semicolon starts a comment. Paths
are relative to the folder, and stay inside it.

A folder with no *show.ini* plays its files in the order of their names.

Each scene has a *type*: *picture*, *slides*, *reveal*, *crop*, *draw*, *hatch*, *site*, *video*
or *shader*. Any scene may have a *caption*, a *button*, a *duration*, and
*effects*: any of *ripple*, *fluid*, *ghost* and *hatch*.

*vitrine check* _folder_ lists every mistake, with its line.

# EXAMPLE

```
[show]
idle = 60s

[scene car]
type = reveal
image = painted.jpg
caption = Paint the car with your finger
button = Read more -> story

[scene story]
type = site
page = pages/index.md
effects = fluid
```

# SEE ALSO

*vitrine*(1). *vitrine keys* lists every key.
