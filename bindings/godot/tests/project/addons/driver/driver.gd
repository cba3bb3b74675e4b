@tool
extends EditorPlugin

var arguments = OS.get_cmdline_user_args()
var world: KarstWorld
var terrain: KarstTerrain


func _enter_tree():
	if arguments.is_empty():
		return
	# The editor opens a scene by itself once it has scanned the project, which would hide ours.
	while EditorInterface.get_edited_scene_root() == null:
		await pause(0.1)
	await pause(2)
	EditorInterface.open_scene_from_path(arguments[1])
	EditorInterface.set_main_screen_editor("3D")
	await pause(1)
	find_nodes()
	await call(arguments[0])
	print("FINISHED")
	get_tree().quit()


func find_nodes():
	world = EditorInterface.get_edited_scene_root().get_node("World")
	terrain = world.get_node("Terrain")


func check(is_true, what):
	if not is_true:
		push_error("FAILED: %s" % [what])


func pause(seconds):
	await get_tree().create_timer(seconds).timeout
	for i in 3:
		await get_tree().process_frame


func send(words):
	OS.execute("xdotool", words.split(" "))
	await pause(0.15)


func move_to(pixel):
	await send("mousemove %d %d" % [pixel.x, pixel.y])


func aim_at(point):
	var view = EditorInterface.get_editor_viewport_3d(0)
	var corner = view.get_parent().get_screen_position()
	await move_to(corner + view.get_camera_3d().unproject_position(point))


func click(button):
	await move_to(button.get_screen_position() + button.size / 2)
	await send("click 1")


func control(word):
	return EditorInterface.get_base_control().find_child(word, true, false)


func stroke(tool, from, to):
	await click(control("KarstToolbar").get_node(tool))
	await aim_at(from)
	await send("mousedown 1")
	await aim_at(to)
	await send("mouseup 1")


func state():
	return [world.hash(), world.plants(AABB(Vector3.ONE * -30, Vector3.ONE * 60)).plants.size()]


func back_away():
	EditorInterface.edit_node(terrain)
	await pause(1)
	for i in 8:
		await aim_at(Vector3.ZERO)
		await send("click --repeat 2 --delay 10 5")


func sculpt():
	await back_away()
	var states = [state()]
	var tools = ["Raise", "Dig", "Build", "Paint", "Lower", "Noise", "Smooth", "Flatten", "Ramp"]
	for tool in tools + ["Amount", "Plant"]:
		var from = Vector3(6, 0, -6) if tool in ["Paint", "Plant"] else Vector3(-2, 0, 2)
		if tool == "Paint":
			control("KarstToolbar")._materials.select(3)
		await stroke(tool, from, from + Vector3(-4, 0, -3))
		check(state() != states.back(), tool + " changes something")
		states.append(state())
	await stroke("Tiles", Vector3(-24, 0, 0), Vector3(-24, 0, 0))
	check(terrain.tiling.tiles.size() == 2, terrain.tiling.tiles)
	await stroke("Dig", Vector3(-20, 0, 0), Vector3(-20, 0, 0))
	var last = state()
	await pause(0.5)
	get_viewport().get_texture().get_image().save_png(arguments[2])

	await send("key ctrl+z")
	await send("key ctrl+z")
	check(terrain.tiling.tiles.size() == 1, "the tile is gone")
	for i in range(states.size() - 1, 0, -1):
		check(state() == states[i], "one step of undo for each stroke, at %d" % i)
		await send("key ctrl+z")
	check(state() == states[0], "all is undone")
	for i in states.size() + 1:
		await send("key ctrl+shift+z")
	check(state() == last, "all is redone")

	terrain.voxel_size = 1.0
	check(world.ground_height(-20, 0) < -2, "the sculpting moves to other ground")
	terrain.voxel_size = -1.0
	check(is_nan(world.ground_height(-20, 0)), "a bad value gives no ground")
	terrain.voxel_size = 0.5
	check(state() == last, "the first ground gives it back exactly")
	await send("key ctrl+s")
	await pause(1)
	check(DirAccess.get_files_at("res://level_karst").size() == 2, "a file for each tile")
	print("STATE ", state())


func on_ground(x, z):
	return Vector3(x, world.ground_height(x, z), z)


func click_at(x, z):
	await aim_at(on_ground(x, z))
	await send("click 1")


## Notes a change. The hash has the splines too.
func note(states, what):
	await pause(0.1)
	check(world.hash() != states.back(), what + " changes something")
	states.append(world.hash())


func shape():
	await back_away()
	terrain.formula = "height = 1\nheight = hieght"
	await pause(0.1)
	var mistake = control("KarstMistake")
	check(mistake and mistake.visible, "the inspector shows a mistake")
	check(mistake.text.begins_with("Line 2, column 10"), mistake.text)
	terrain.formula = "height = 6 * noise(x / 14, z / 14)"
	await pause(0.1)
	check(not control("KarstMistake").visible, "the mistake is gone")
	var toolbar = control("KarstToolbar")
	var states = [world.hash()]
	toolbar.radius.value = 6
	toolbar.angle.value = 5
	toolbar.has_height.button_pressed = true
	toolbar.height.value = 1
	for tool in ["Erode", "Slump", "Terrace"]:
		await stroke(tool, on_ground(-2, 2), on_ground(-6, -1))
		await note(states, tool)
	toolbar.strength.value = 30
	toolbar.set_image(Image.create_from_data(2, 2, false, Image.FORMAT_L8, [255, 255, 255, 255]))
	await stroke("Flatten", on_ground(6, 6), on_ground(6, 6))
	await note(states, "Flatten")
	check(absf(world.ground_height(6, 6) - 1) < 0.3, "it is at the typed height")

	await click(toolbar.get_node("Erode All"))
	await click(control("KarstErode"))
	while control("KarstErode").text == "Cancel":
		await pause(0.1)
	await note(states, "Erode All")

	await stroke("Region", on_ground(2, 2), on_ground(9, 9))
	await send("key r key x")
	await click_at(-8, 6)
	await note(states, "Paste")
	var files = control("KarstStampFiles")
	for mode in [EditorFileDialog.FILE_MODE_SAVE_FILE, EditorFileDialog.FILE_MODE_OPEN_FILE]:
		files.file_mode = mode
		files.file_selected.emit("res://hill.stamp")
	check(KarstRegionCopy.new().from_stamp(FileAccess.get_file_as_bytes("hill.stamp")).ok, "a stamp")
	await click_at(8, -8)
	await note(states, "A stamp")

	await lay_a_road(states)
	for i in range(states.size() - 1, 0, -1):
		check(world.hash() == states[i], "one step of undo for each change, at %d" % i)
		await send("key ctrl+z")
	check(world.hash() == states[0], "all is undone")
	for i in states.size() - 1:
		await send("key ctrl+shift+z")
	check(world.hash() == states.back(), "all is redone")


func lay_a_road(states):
	await click(control("KarstToolbar").get_node("Spline"))
	for point in [Vector2(-10, -6), Vector2(-2, -2), Vector2(4, 4), Vector2(10, 2)]:
		await click_at(point.x, point.y)
		await note(states, "A point")
	var road = terrain.spline[0]
	check(road.points.size() == 4, road.points)
	await aim_at(handle(road, 1))
	await send("mousedown 1")
	await aim_at(on_ground(-2, -8))
	await send("mouseup 1")
	await note(states, "A drag")
	check(road.points[1].z < -6, road.points[1].z)
	await pause(0.5)
	get_viewport().get_texture().get_image().save_png(arguments[2])
	await send("key Delete")
	await note(states, "Delete")
	check(road.points.size() == 3 and terrain.is_inside_tree(), "only the point is gone")
	var line = terrain.trace(road)
	await aim_at(line.positions[line.points.find(1) >> 1])
	await send("click 1")
	await note(states, "A click on the line")
	check(road.points.size() == 4 and road.points[1].x < 0, "it is put in between")


func handle(spline, index):
	var line = terrain.trace(spline)
	return line.positions[line.points.find(index)]


func reopen():
	print("STATE ", state())
	var files = Array(DirAccess.get_files_at("res://level_karst"))
	var sums = func(): return files.map(func(it): return FileAccess.get_md5("res://level_karst/" + it))
	var before = sums.call()
	EditorInterface.edit_node(EditorInterface.get_edited_scene_root().get_node("Crate"))
	await pause(1)
	await click(control("KarstConverter"))
	check(world.ray(Vector3(10, 9, 10), Vector3.DOWN).volume.name == "Crate", "it is an object")
	await send("key ctrl+z")
	check(world.get_node("../Crate/Label").owner == world.owner, "the mesh is back, with its child")
	check(world.get_child_count() == 1, "the object is gone")
	world.dig(Vector3(10, 0, -10), 2)
	EditorInterface.save_scene_as("res://copy.tscn", false)
	await pause(2)
	check(sums.call() == before, "Save As leaves the first scene's sculpting alone")
	check("copy_karst" in FileAccess.get_file_as_string("res://copy.tscn"), "the copy has its own")
	check("level_karst" not in FileAccess.get_file_as_string("res://copy.tscn"), "and no other")
	EditorInterface.get_script_editor().goto_help("class_name:KarstTerrain")
	await pause(2)
	var pages = EditorInterface.get_script_editor().find_children("*", "RichTextLabel", true, false)
	check(pages.any(func(it): return "Equal seeds" in it.get_parsed_text()), "the help has its page")
