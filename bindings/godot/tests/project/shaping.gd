extends "case.gd"
## Formulas, splines, erosion, the brushes that shape land, and copies.

const HILLS = "height = 9 * noise(x / 20, z / 20, octaves = 3)"


func lane():
	var points: Array[KarstSplinePoint] = []
	for x in [-20.0, 0.0, 20.0]:
		points.append(made(KarstSplinePoint.new(), {"x": x, "y": 2.0}))
	return made(KarstSpline.new(), {"name": "lane", "material": "stone", "points": points})


func material_at(x, z):
	return ok(world.ray(Vector3(x, 15, z), Vector3.DOWN)).material


func formulas_biomes_and_splines_shape_a_terrain():
	var image = Image.create_empty(4, 4, false, Image.FORMAT_RF)
	image.fill(Color(0.5, 0, 0))
	var map = made(KarstFormulaMap.new(), {"name": "half", "heights": image})
	var mesa = made(KarstBiome.new(), {"name": "mesa", "formula": "weight = x > 10\nheight = 6"})
	mesa.layers = [made(KarstLayer.new(), {"material": "gold"})] as Array[KarstLayer]
	var ground = flat({"formula": 'height = -8 * map("half", raw = 1)'})
	ground.formula_maps = [map] as Array[KarstFormulaMap]
	ground.biomes = [mesa] as Array[KarstBiome]
	start([ground])
	ok(ground.check_formulas())
	check_near(world.ground_height(0, 20), -4, 0.1, "the formula's ground")
	check_near(world.ground_height(20, 20), 6, 0.1, "the biome's")
	check(material_at(20, 20) == "gold", "the biome has its layer")

	ok(world.dig(Vector3(0, -4, 24), 3))
	var road = lane()
	var line = ok(ground.trace(road))
	check(line.positions[0] == Vector3(-20, 2, 0) and line.points[-1] == 2, line)
	ground.spline = [road] as Array[KarstSpline]
	check_near(world.ground_height(0, 0), 2, 0.1, "the road's fill")
	check_near(world.ground_height(18, 0), 2, 0.1, "its cut")
	check(material_at(0, 0) == "stone", "its bed")
	check_near(world.ground_height(0, 24), -7, 0.3, "the dig from before")
	road.points[1].y = 4.0
	check_near(world.ground_height(0, 0), 4, 0.1, "a point that has moved")

	mesa.formula = "weight = 1\nheight = hieght"
	var mistake = ground.check_formulas()
	check([mistake.ok, mistake.line, mistake.column, mistake.biome] == [false, 2, 10, mesa], mistake)
	mesa.formula = ""


func a_terrain_erodes_in_steps_as_one_edit():
	var ground = flat({"formula": HILLS})
	start([ground])
	var before = world.hash()
	var dropped = ok(ground.begin_erosion()).erosion
	dropped.cancel()
	check(ground.finish_erosion(dropped).code == "not_allowed", "a cancelled one is refused")
	var erosion = ok(ground.begin_erosion({"depth": 2, "spacing": 8, "angle": 20})).erosion
	check(ok(erosion.step()).more and erosion.get_progress() < 1, "a step leaves work")
	WorkerThreadPool.wait_for_task_completion(WorkerThreadPool.add_task(erosion.run))
	check(erosion.get_progress() == 1 and world.hash() == before, "nothing has changed yet")
	check(ok(ground.finish_erosion(erosion)).changed, "it erodes")
	ok(world.undo())
	check(world.hash() == before, "it is one step")


func each_setting_of_a_brush_counts():
	start([flat({"formula": HILLS})])
	var hashes = {world.hash(): true}
	var strokes = [
		[KarstWorld.BRUSH_ERODE, {}],
		[KarstWorld.BRUSH_SLUMP, {"angle": 10}],
		[KarstWorld.BRUSH_SLUMP, {"angle": 15}],
		[KarstWorld.BRUSH_TERRACE, {}],
		[KarstWorld.BRUSH_TERRACE, {"step_height": 3}],
		[KarstWorld.BRUSH_NOISE, {"wavelength": 8}],
		[KarstWorld.BRUSH_NOISE, {"wavelength": 8, "octaves": 3}],
	]
	for stroke in strokes:
		ok(world.sculpt(Vector3.ZERO, 12, stroke[0], stroke[1]))
		check(world.hash() not in hashes, stroke)
		hashes[world.hash()] = true
		ok(world.undo())

	var image = Image.create_empty(8, 8, false, Image.FORMAT_RGBA8)
	image.fill_rect(Rect2i(0, 0, 4, 8), Color.BLACK)
	world.get_child(0).formula = ""
	for turn in [0, 180]:
		var options = {"image": image, "turn": turn, "strength": 2, "falloff": 0}
		ok(world.sculpt(Vector3.ZERO, 8, KarstWorld.BRUSH_RAISE, options))
		check_near(world.ground_height(-5, 0), 0 if turn else 2, 0.2, "the left half")
		check_near(world.ground_height(5, 0), 2 if turn else 0, 0.2, "the right half")
		ok(world.undo())


func a_region_is_pasted_turned_and_mirrored():
	start([flat()])
	ok(world.dig(Vector3(-17, 0, 0), 2))
	var copy = ok(world.copy_region(AABB(Vector3(-26, -6, -6), Vector3.ONE * 12))).copy
	check(copy.get_size() == Vector3.ONE * 12 and "grass" in copy.get_material_names(), "the copy")
	check_near(ok(copy.surface()).mesh.get_aabb().size.x, 12, 0.6, "its mesh's width")
	var stamp = KarstRegionCopy.new()
	check(stamp.from_stamp(PackedByteArray([1, 2, 3])).code == "corrupt_data", "a damaged stamp")
	ok(stamp.from_stamp(ok(copy.to_stamp()).bytes))
	var before = world.hash()
	for it in [[{}, 3, 0], [{"mirror_x": true}, -3, 0], [{"turn": 90}, 0, -3]]:
		ok(world.paste(stamp, Vector3.ZERO, it[0]))
		check_near(world.ground_height(it[1], it[2]), -2, 0.1, "the hole with %s" % it[0])
		ok(world.undo())
	ok(world.paste(stamp, Vector3.ZERO, {"part": KarstWorld.PASTE_ROCK}))
	check(world.hash() == before, "its rock alone digs nothing")


func the_properties_have_every_field():
	var names = {}
	for type in ClassDB.get_class_list():
		if type.begins_with("Karst"):
			for property in ClassDB.class_get_property_list(type, true):
				names[property.name] = true
				if property.name == "formula":
					check(property.hint == PROPERTY_HINT_MULTILINE_TEXT, type + " has many lines")
	print("PROPERTIES ", " ".join(names.keys()))
	start([flat()])
	var curve: Array[KarstCurvePoint] = [made(KarstCurvePoint.new(), {"time": 0.1, "share": 1.0})]
	ok(world.add_smoke(Vector3.UP, made(KarstSmoke.new(), {"expansion_points": curve})))
