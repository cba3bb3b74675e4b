@tool
extends RefCounted
## Lays and changes the splines of the selected terrain. Each change is one step of undo.

const Toolbar := preload("toolbar.gd")
const Stroke := preload("stroke.gd")
const Preview := preload("preview.gd")
## How near to a point or a line a click picks it, in pixels.
const REACH := 12.0
const KINDS: Array[String] = ["road", "river", "tunnel"]

var _kinds := OptionButton.new()
var _width := Toolbar.number("Width", 0.1, 200.0, 6.0, "m")
var _apply := Button.new()
var _toolbar: Toolbar
var _preview: Preview
var _history: EditorUndoRedoManager
var _terrain: KarstTerrain
## Those that are selected. Either may be null.
var _spline: KarstSpline
var _point: KarstSplinePoint
## While the button is down on a point: the pixel where that began, and the ground under the mouse
## in the terrain's space, once it has moved.
var _pressed_at := Vector2.INF
var _dragged_to := Vector3.INF
## For each spline, its reply from KarstVolume.trace.
var _traces: Dictionary[KarstSpline, Dictionary]
var _is_stale := true
var _drawn_at: Transform3D


func _init(toolbar: Toolbar, preview: Preview, history: EditorUndoRedoManager) -> void:
	_toolbar = toolbar
	_preview = preview
	_history = history
	for kind in KINDS:
		_kinds.add_item(kind.capitalize())
	_apply.text = "Apply"
	_apply.tooltip_text = "Gives the selected spline this kind, width and material."
	_apply.pressed.connect(_apply_settings)
	history.version_changed.connect(_invalidate)
	history.history_changed.connect(_invalidate)
	EditorInterface.get_inspector().property_edited.connect(_invalidate.unbind(1))
	toolbar.add_settings(Toolbar.Tool.SPLINE, [_kinds, _width, _apply])


## Call it when the tool or the selection changes. The terrain may be null.
func start(terrain: KarstTerrain) -> void:
	_terrain = terrain
	_select(null, null)


## Call it each frame. It follows undo and the inspector.
func refresh() -> void:
	if not _terrain or (not _is_stale and _drawn_at == _terrain.global_transform):
		return
	if _spline and _spline not in _terrain.spline:
		_select(null, null)
	elif _point and _point not in _spline.points:
		var last: KarstSplinePoint = _points_of(_spline).pop_back()
		_select(_spline, last)
	_is_stale = false
	_drawn_at = _terrain.global_transform
	_traces.clear()
	var strips: Array[PackedVector3Array] = []
	for spline: KarstSpline in _terrain.spline:
		if spline:
			_traces[spline] = _terrain.trace(_as_dragged(spline))
			strips.append_array(_outline(spline))
	_preview.show_lines(_terrain.get_world(), strips)


## Whether the key is one of its own.
func take_key(key: Key) -> bool:
	if key in [KEY_BRACKETLEFT, KEY_BRACKETRIGHT]:
		_width.value *= 0.8 if key == KEY_BRACKETLEFT else 1.25
	elif key in [KEY_DELETE, KEY_BACKSPACE]:
		# Also with nothing selected, or the editor would delete the terrain.
		_delete()
	elif _spline and key in [KEY_ENTER, KEY_KP_ENTER, KEY_ESCAPE]:
		_select(null, null)
	else:
		return false
	return true


## Takes a move or the left button. The aim is empty while the mouse is off the ground.
func take_mouse(camera: Camera3D, event: InputEventMouse, aim: Dictionary) -> void:
	var is_button := event is InputEventMouseButton
	if not _terrain:
		if is_button and event.is_pressed():
			Stroke.warn("Select the terrain that is to have the spline.")
		return
	var ground: Vector3 = aim.get("point", Vector3.INF)
	var has_moved := _dragged_to.is_finite() or event.position.distance_to(_pressed_at) > 4.0
	if is_button and event.is_pressed():
		if Stroke.may_change(_terrain):
			refresh()
			_press(camera, event.position, ground)
	elif is_button:
		_drop()
	elif _point and _pressed_at.is_finite() and has_moved and ground.is_finite():
		_dragged_to = _terrain.to_local(ground)
		_invalidate()


func _invalidate() -> void:
	_is_stale = true


func _select(spline: KarstSpline, point: KarstSplinePoint) -> void:
	if spline and spline != _spline:
		_kinds.select(spline.kind)
		_width.value = spline.width
		_toolbar.choose_material(spline.material if spline.material else Toolbar.OWN)
	_spline = spline
	_point = point
	_pressed_at = Vector2.INF
	_dragged_to = Vector3.INF
	_apply.disabled = not spline
	_invalidate()


func _press(camera: Camera3D, pixel: Vector2, ground: Vector3) -> void:
	for spline in _traces:
		var handles := _handles(spline)
		for i in handles.size():
			if _pixels_to(camera, pixel, handles[i], handles[i]) < REACH:
				_select(spline, _points_of(spline)[i])
				_pressed_at = pixel
				return
	for spline in _traces:
		var line: PackedVector3Array = _traces[spline].get("positions", PackedVector3Array())
		for i in range(1, line.size()):
			if _pixels_to(camera, pixel, line[i - 1], line[i]) >= REACH / 2.0:
				continue
			if spline == _spline:
				var reached: PackedInt32Array = _traces[spline]["points"]
				var before := _points_of(spline)[reached[i - 1]]
				var eye := camera.project_ray_origin(pixel)
				var nearest := Geometry3D.get_closest_points_between_segments(
					line[i - 1], line[i], eye, eye + camera.project_ray_normal(pixel) * camera.far
				)
				_add_point(nearest[0], spline.points.find(before) + 1)
				return
			if not _spline:
				_select(spline, null)
				return
	if not ground.is_finite():
		return
	if not _spline:
		_add_spline(ground)
	else:
		var is_at_start := _spline.points.size() > 1 and _spline.points.find(_point) == 0
		_add_point(ground, 0 if is_at_start else _spline.points.size())


func _add_spline(ground: Vector3) -> void:
	var spline := KarstSpline.new()
	var settings := _settings()
	for key in settings:
		spline.set(key, settings[key])
	var names := PackedStringArray()
	for other in _traces:
		names.append(other.name)
	var number := 1
	while "%s %d" % [KINDS[spline.kind], number] in names:
		number += 1
	spline.name = "%s %d" % [KINDS[spline.kind], number]
	var points: Array[KarstSplinePoint] = [_point_at(ground)]
	spline.points = points
	var splines := _terrain.spline.duplicate()
	splines.append(spline)
	_change("Add Spline", _terrain, {&"spline": splines})
	_select(spline, points[0])


func _add_point(ground: Vector3, index: int) -> void:
	var point := _point_at(ground)
	var points := _spline.points.duplicate()
	points.insert(index, point)
	_change("Add Spline Point", _spline, {&"points": points})
	_select(_spline, point)


func _drop() -> void:
	if _dragged_to.is_finite():
		_change("Move Spline Point", _point, {&"x": _dragged_to.x, &"z": _dragged_to.z})
	_select(_spline, _point)


func _delete() -> void:
	if _point and _points_of(_spline).size() > 1:
		var points := _spline.points.duplicate()
		points.erase(_point)
		_change("Delete Spline Point", _spline, {&"points": points})
	elif _spline:
		var splines := _terrain.spline.duplicate()
		splines.erase(_spline)
		_change("Delete Spline", _terrain, {&"spline": splines})


func _settings() -> Dictionary[StringName, Variant]:
	var material := _toolbar.chosen_material()
	return {
		&"kind": _kinds.selected,
		&"width": _width.value,
		&"material": "" if material == Toolbar.OWN else material,
	}


func _apply_settings() -> void:
	_change("Change Spline", _spline, _settings())


func _change(title: String, object: Object, values: Dictionary[StringName, Variant]) -> void:
	_history.create_action("Karst: " + title, UndoRedo.MERGE_DISABLE, _terrain)
	# A spline that has a file of its own would otherwise go to the global history.
	_history.force_fixed_history()
	for key in values:
		_history.add_do_property(object, key, values[key])
		_history.add_undo_property(object, key, object.get(key))
	_history.commit_action()
	_invalidate()


func _point_at(ground: Vector3) -> KarstSplinePoint:
	var point := KarstSplinePoint.new()
	point.x = _terrain.to_local(ground).x
	point.z = _terrain.to_local(ground).z
	return point


## The ground follows a drag only at its end, so the line is that of a copy until then.
func _as_dragged(spline: KarstSpline) -> KarstSpline:
	if spline != _spline or not _dragged_to.is_finite():
		return spline
	var moved := _point.duplicate() as KarstSplinePoint
	moved.x = _dragged_to.x
	moved.z = _dragged_to.z
	var points := _points_of(spline)
	points[points.find(_point)] = moved
	var copy := spline.duplicate() as KarstSpline
	copy.points = points
	return copy


## Where each of its points is.
func _handles(spline: KarstSpline) -> PackedVector3Array:
	var line: PackedVector3Array = _traces[spline].get("positions", PackedVector3Array())
	var reached: PackedInt32Array = _traces[spline].get("points", PackedInt32Array())
	var handles := PackedVector3Array()
	for i in line.size():
		while handles.size() <= reached[i]:
			handles.append(line[i])
	return handles


func _outline(spline: KarstSpline) -> Array[PackedVector3Array]:
	var line: PackedVector3Array = _traces[spline].get("positions", PackedVector3Array())
	var strips: Array[PackedVector3Array] = [line]
	var handles := _handles(spline)
	var points := _points_of(spline)
	for i in handles.size():
		var size := Vector3.ONE * (1.2 if points[i] == _point else 0.6)
		strips.append_array(Preview.box(size, Transform3D(Basis(), handles[i])))
	if spline == _spline and line.size() > 1:
		var widths: PackedFloat32Array = _traces[spline]["widths"]
		for side: float in [-0.5, 0.5]:
			var rim := PackedVector3Array()
			for i in line.size():
				var way := line[mini(i + 1, line.size() - 1)] - line[maxi(i - 1, 0)]
				rim.append(line[i] + way.cross(_drawn_at.basis.y).normalized() * widths[i] * side)
			strips.append(rim)
	return strips


## Without the empty places that the inspector may leave.
static func _points_of(spline: KarstSpline) -> Array[KarstSplinePoint]:
	var points: Array[KarstSplinePoint] = []
	for point: KarstSplinePoint in spline.points:
		if point:
			points.append(point)
	return points


static func _pixels_to(camera: Camera3D, pixel: Vector2, from: Vector3, to: Vector3) -> float:
	if camera.is_position_behind(from) or camera.is_position_behind(to):
		return INF
	var nearest := Geometry2D.get_closest_point_to_segment(
		pixel, camera.unproject_position(from), camera.unproject_position(to)
	)
	return pixel.distance_to(nearest) / EditorInterface.get_editor_scale()
