@tool
extends RefCounted
## All that one press of the mouse does to a world. It becomes one step of the editor's undo.

const Toolbar := preload("toolbar.gd")

## The aim at which it began.
var start: Dictionary

var _world: KarstWorld
var _toolbar: Toolbar
var _last_dab: Vector3
var _mouse_at_dab: Vector2i
var _seed := randi()
var _has_warned := false


func _init(world: KarstWorld, toolbar: Toolbar, aim: Dictionary) -> void:
	_world = world
	_toolbar = toolbar
	start = aim
	_world.begin_record()
	if _toolbar.has_shape() or _toolbar.tool == Toolbar.Tool.PLANT:
		_dab(aim)
	else:
		hold(aim, 1.0 / 30.0)


static func warn(message: String) -> void:
	EditorInterface.get_editor_toaster().push_toast(message, EditorToaster.SEVERITY_WARNING)


## Ends the world's record, and makes a step of undo of it.
static func commit(world: KarstWorld, history: EditorUndoRedoManager, title: String) -> void:
	var record := world.end_record()
	if not record:
		return
	history.create_action("Karst: " + title, UndoRedo.MERGE_DISABLE, world)
	history.add_do_method(world, &"apply_record", record, true)
	history.add_undo_method(world, &"apply_record", record, false)
	history.commit_action(false)


## Shows the error of a reply that has one.
static func is_ok(reply: Dictionary) -> bool:
	if not reply["ok"]:
		warn(str(reply["error"]))
	return reply["ok"]


## Sculpting and splines are kept by the scene that a volume comes from.
static func may_change(volume: Node) -> bool:
	if volume and volume.owner != EditorInterface.get_edited_scene_root():
		warn("%s belongs to another scene. Open that to sculpt it." % volume.name)
		return false
	return true


## Call it each frame. The aim is empty while the mouse is off the ground.
func hold(aim: Dictionary, delta: float) -> void:
	if aim.is_empty() or _toolbar.tool in [Toolbar.Tool.RAMP, Toolbar.Tool.TILES]:
		return
	var point: Vector3 = aim["point"]
	if _toolbar.has_shape() or _toolbar.tool == Toolbar.Tool.PLANT:
		# The ground moves under a mouse that rests, and that must not dig on.
		var has_moved := DisplayServer.mouse_get_position() != _mouse_at_dab
		if has_moved and _last_dab.distance_to(point) > _toolbar.radius.value / 2.0:
			_dab(aim)
		return
	if _toolbar.tool == Toolbar.Tool.POUR:
		_pour(aim, minf(delta, 0.25))
		return
	var brush := _brush(aim)
	var sign_of := -1.0 if brush == KarstWorld.BRUSH_AMOUNT and aim["inverted"] else 1.0
	var first: Vector3 = start["point"]
	var options := {
		"strength": _toolbar.strength.value * sign_of,
		"falloff": _toolbar.falloff.value,
		"held": minf(delta, 0.25),
		"seed": _seed,
		"wavelength": _toolbar.wavelength.value,
		"octaves": roundi(_toolbar.octaves.value),
		"angle": _toolbar.angle.value,
		"step_height": _toolbar.step_height.value,
	}
	if _toolbar.height.visible:
		options["height"] = _toolbar.height.value
	elif brush == KarstWorld.BRUSH_FLATTEN:
		options["height"] = first.y
	if _toolbar.has_image():
		options["image"] = _toolbar.image
		options["turn"] = _toolbar.turn.value
	_check(_world.sculpt(point, _toolbar.radius.value, brush, options))


func finish(aim: Dictionary, history: EditorUndoRedoManager) -> void:
	if not aim.is_empty() and _toolbar.tool == Toolbar.Tool.RAMP:
		_lay_ramp(aim)
	elif not aim.is_empty() and _toolbar.tool == Toolbar.Tool.TILES:
		_change_tile(aim)
	var word: String = Toolbar.Tool.find_key(_toolbar.tool)
	commit(_world, history, word.capitalize())


func _brush(aim: Dictionary) -> KarstWorld.Brush:
	var brush := (_toolbar.tool - Toolbar.Tool.RAISE) as KarstWorld.Brush
	if aim["inverted"] and brush == KarstWorld.BRUSH_RAISE:
		return KarstWorld.BRUSH_LOWER
	if aim["inverted"] and brush == KarstWorld.BRUSH_LOWER:
		return KarstWorld.BRUSH_RAISE
	return brush


func _dab(aim: Dictionary) -> void:
	_last_dab = aim["point"]
	_mouse_at_dab = DisplayServer.mouse_get_position()
	var is_inverted: bool = aim["inverted"]
	if _toolbar.tool == Toolbar.Tool.PLANT:
		_plant(is_inverted)
		return
	var shape := _toolbar.shape()
	var place := _toolbar.shape_transform(_last_dab)
	var material := _toolbar.chosen_material()
	if not shape:
		_check({"ok": false, "error": "Choose a mesh for the stamp."})
	elif _toolbar.tool == Toolbar.Tool.PAINT:
		var is_automatic := material == Toolbar.AUTOMATIC and not is_inverted
		var options := {"weight": ceili(255 * _toolbar.opacity.value), "automatic": is_automatic}
		material = "" if is_automatic or is_inverted else material
		_check(_world.paint_shape(shape, place, material, options))
	elif (_toolbar.tool == Toolbar.Tool.DIG) != is_inverted:
		_check(_world.dig_shape(shape, place, {"power": 255}))
	else:
		_check(_world.build_shape(shape, place, material))


func _plant(removes: bool) -> void:
	if removes:
		_check(_world.remove_plants(AABB(_last_dab, Vector3.ZERO).grow(_toolbar.radius.value)))
	elif _toolbar.chosen_plant().is_empty():
		_check({"ok": false, "error": "Give the volume a KarstFoliage first."})
	else:
		_check(_world.add_plant(_toolbar.chosen_plant(), _last_dab, randf_range(0.0, 360.0)))


func _pour(aim: Dictionary, seconds: float) -> void:
	var point: Vector3 = aim["point"]
	var normal: Vector3 = aim.get("normal", Vector3.UP)
	var rate := _toolbar.strength.value * _toolbar.radius.value ** 2
	var sign_of := -1.0 if aim["inverted"] else 1.0
	_check(_world.pour(point + normal * _world.water_cell_size, sign_of * rate * seconds))


func _lay_ramp(aim: Dictionary) -> void:
	var from: Vector3 = start["point"]
	var to: Vector3 = aim["point"]
	var options := {"to": to, "strength": from.distance_to(to), "falloff": _toolbar.falloff.value}
	if from.distance_to(to) > 0.1:
		_check(_world.sculpt(from, _toolbar.radius.value, KarstWorld.BRUSH_RAMP, options))


func _change_tile(aim: Dictionary) -> void:
	var volume: Node = start["volume"]
	var terrain := volume as KarstTerrain
	if not terrain or not terrain.tiling:
		_check({"ok": false, "error": "Give the terrain a KarstTiling first."})
		return
	var first: Vector3 = start["point"]
	var last: Vector3 = aim["point"]
	var from := terrain.tile_at(first)
	var square: Vector2i = from.get("square", Vector2i.ZERO)
	var target: Vector2i = terrain.tile_at(last).get("square", square)
	if not from.get("exists"):
		_check(terrain.add_tile(square))
	elif aim["inverted"]:
		_check(terrain.remove_tile(square))
	elif target != square:
		_check(terrain.move_tile(square, target))


func _check(reply: Dictionary) -> void:
	_has_warned = _has_warned or not is_ok(reply)
