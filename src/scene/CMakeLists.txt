target_sources(scrim_io PRIVATE
    actor.c assets.c framing.c layers.c moment.c picture.c renderer.c shapes.c surface.c world.c
    description/fields.c description/load.c description/reader.c description/schema.c description/set.c
    effects/binding.c effects/choose.c effects/meaning.c effects/open.c effects/procedural.c effects/script.c
    effects/shading.c effects/targets.c)
