extends "case.gd"
## Each thing is lit from above in a colour of its own, and is looked for in the picture.


func colour_at(image, point):
	return image.get_pixelv(camera.unproject_position(point))


func is_mostly(colour, channel):
	var others = [0, 1, 2].filter(func(it): return it != channel)
	return colour[channel] > 0.15 + maxf(colour[others[0]], colour[others[1]])


func all_is_drawn():
	var blue = Image.create_empty(4, 4, false, Image.FORMAT_RGB8)
	blue.fill(Color.BLUE)
	var materials: Array[KarstMaterial] = [
		made(KarstMaterial.new(), {"name": "grass", "colour": Color(0, 0.8, 0)}),
		made(KarstMaterial.new(), {"name": "stone", "colour": Color(0.8, 0, 0)}),
		made(KarstMaterial.new(), {"name": "ice", "texture": ImageTexture.create_from_image(blue)}),
	]
	var red = made(StandardMaterial3D.new(), {"albedo_color": Color.RED})
	var box = made(BoxMesh.new(), {"size": Vector3.ONE * 3, "material": red})
	var tree = made(KarstFoliage.new(), {"name": "tree", "density": 0.0, "model": box})
	var sheet = made(PlaneMesh.new(), {"size": Vector2(12, 12)})
	sheet.material = made(StandardMaterial3D.new(), {"albedo_color": Color.BLUE})
	var own = made(MeshInstance3D.new(), {"mesh": sheet, "position": Vector3(20, 5, 0)}, self)
	var volumes = [
		flat({"foliage": [tree] as Array[KarstFoliage]}),
		made(KarstObject.new(), {"mesh": box, "cells": 16, "position": Vector3(-8, 1.5, 8)}),
		made(KarstPatch.new(), {"ground": own, "size": Vector3(10, 8, 10), "position": own.position}),
	]
	start(volumes, {"palette": made(KarstPalette.new(), {"materials": materials}), "chips": false})
	made(DirectionalLight3D.new(), {"rotation": Vector3(-1.4, 0, 0)}, self)
	camera.look_at_from_position(Vector3(0, 26, 1), Vector3.ZERO)
	ok(world.dig(Vector3.ZERO, 4))
	ok(world.dig(own.position, 2))
	ok(world.paint(Vector3(8, 0, 8), 3, "ice"))
	ok(world.add_plant("tree", Vector3(-8, 0, -8)))
	var smoke = {"colour": Color.BLUE, "expansion": 0.1, "sustain": INF, "max_voxels": 600}
	ok(world.add_smoke(Vector3(8, 1, -8), made(KarstSmoke.new(), smoke)))
	await settle()
	await get_tree().create_timer(1).timeout
	var image = await picture()
	image.save_png(arguments[2])
	var expected = {
		"grass": [Vector3(-15, 0, 0), 1],
		"the stone in the hole": [Vector3(0, -4, 0), 0],
		"a texture": [Vector3(8, 0, 8), 2],
		"an object": [Vector3(-8, 3, 8), 0],
		"a plant": [Vector3(-8, 1.5, -8), 0],
		"smoke": [Vector3(8, 1, -8), 2],
		"the game's own ground": [own.position + Vector3(0, 0, 4), 2],
	}
	for what in expected:
		var colour = colour_at(image, expected[what][0])
		check(is_mostly(colour, expected[what][1]), "%s is %s" % [what, colour])
	check(not is_mostly(colour_at(image, own.position), 2), "the patch's hole is open")

	materials[0].surface = red
	await settle()
	check(is_mostly(colour_at(await picture(), Vector3(-15, 0, 0)), 0), "the game's own material")
	world.hide()
	await frames(2)
	check(not is_mostly(colour_at(await picture(), Vector3(-15, 0, 0)), 0), "it is hidden")
