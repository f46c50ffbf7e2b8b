// The finger's clip: four flat pieces, printed or cut from card, that hold a micro servo over the
// toy's button. Export one with -D 'show="arm"'.
// The toy stands on the foot at x < 0, so a press squeezes the toy and cannot lift the clip.
show = "assembled";  // or the name of a part

// The slots take any button in these ranges, so these two guesses only place the picture.
button_in_mm = 45;      // from the toy's edge to the middle of its button
button_height_mm = 45;  // above the toy's underside
in_range_mm = [25, 70];
height_range_mm = [20, 100];
button_travel_mm = 2.5;  // MEASURE: with the pad's squash
button_force_n = 4;      // MEASURE: press it on kitchen scales; 100 g is 1 N

// An SG90 with its one-armed horn.
case_mm = [22.8, 12.2];  // MEASURE: length and width
shaft_inset_mm = 6;      // from the nearer end of the case
tab_holes_mm = 27.8;
below_tabs_mm = 16;
horn_above_tabs_mm = 13;
horn_mm = 15;  // from the shaft to the middle of the rounded tip
tip_mm = 4;
rest_deg = 20;  // below level, at the middle of its travel
servo_turns_anticlockwise = true;  // for longer pulses, looking at the shaft

sheet_mm = 4;  // two layers of 2 mm card
fit_mm = 0.3;
bolt_mm = 4;
pad_mm = [12, 6];  // stuck on the button: width and thickness
gap_mm = 1.5;      // between the resting horn and the pad

$fn = 32;
post_x_mm = [8, 52];
post_y_mm = horn_above_tabs_mm + sheet_mm;
bolts_x_mm = [18, 42];
bar_mm = 22;
bar_lift_mm = 8;  // from the shaft up to the arm's slot
tenon_mm = 12;
brace_mm = 28;
case_x_mm = case_mm.x / 2 - shaft_inset_mm;

function shaft_x_mm(in_mm) = horn_mm * cos(rest_deg) - in_mm;
function shaft_z_mm(height_mm) =
    height_mm + pad_mm[1] + gap_mm + tip_mm / 2 + horn_mm * sin(rest_deg);
function bolt_z_mm(height_mm) = shaft_z_mm(height_mm) + bar_lift_mm;

module bolt_slot(from, to) {
    hull() for (end = [from, to]) translate(end) circle(d = bolt_mm + 2 * fit_mm);
}

module tenons(grow_mm = 0) {
    for (x = bolts_x_mm) translate([x, -sheet_mm / 2])
        square([tenon_mm + grow_mm, sheet_mm + grow_mm], center = true);
}

module foot() {
    difference() {
        translate([-in_range_mm[1] - 10, -30]) square([in_range_mm[1] + post_x_mm[1] + 14, 80]);
        translate([0, post_y_mm + sheet_mm]) tenons(fit_mm);
    }
}

module post() {
    tenons();
    ends_mm = [for (height_mm = height_range_mm) bolt_z_mm(height_mm)];
    difference() {
        translate([post_x_mm[0], 0]) square([post_x_mm[1] - post_x_mm[0], ends_mm[1] + 8]);
        for (x = bolts_x_mm) bolt_slot([x, ends_mm[0]], [x, ends_mm[1]]);
    }
}

// The servo's shaft is at the origin.
module arm() {
    ends_mm = [for (i = [0, 1]) bolts_x_mm[i] - shaft_x_mm(in_range_mm[i])];
    difference() {
        union() {
            translate([case_x_mm, 0]) square(case_mm + [16, 8], center = true);
            translate([case_x_mm - case_mm.x / 2 - 8, bar_lift_mm - bar_mm / 2])
                square([ends_mm[1] + shaft_inset_mm + 16, bar_mm]);
        }
        bolt_slot([ends_mm[0], bar_lift_mm], [ends_mm[1], bar_lift_mm]);
        translate([case_x_mm, 0]) {
            square(case_mm + [fit_mm, fit_mm], center = true);
            for (side = [-1, 1]) translate([side * tab_holes_mm / 2, 0]) circle(d = 1.6);
        }
    }
}

module servo() {
    translate([case_x_mm, 0, 0]) {
        translate([0, 0, -below_tabs_mm]) linear_extrude(below_tabs_mm + 7) square(case_mm, true);
        linear_extrude(2.5) square([tab_holes_mm + 4.5, case_mm.y], true);
    }
    cylinder(d = case_mm.y - 0.4, h = horn_above_tabs_mm - 2);
}

module horn() {
    linear_extrude(2, center = true) rotate(180 + rest_deg) hull() {
        circle(d = 7);
        translate([horn_mm, 0]) circle(d = tip_mm);
    }
}

// With its washer, and the circle that its wing nut sweeps.
module bolt() {
    rotate_extrude() polygon([
        [0, 4], [4.5, 4], [4.5, 0], [bolt_mm / 2, 0], [bolt_mm / 2, -2 * sheet_mm],
        [4.5, -2 * sheet_mm], [10, -2 * sheet_mm - 9], [0, -2 * sheet_mm - 9],
    ]);
}

// The end of a toy whose shell is level with its button.
module toy_end() {
    translate([-120, -60, 0]) cube([120, 120, button_height_mm]);
}

module part(name) {
    if (name == "foot") linear_extrude(sheet_mm) foot();
    else if (name == "post") linear_extrude(sheet_mm) post();
    else if (name == "arm") linear_extrude(sheet_mm) arm();
    else if (name == "brace") linear_extrude(sheet_mm) polygon([[0, 0], [brace_mm, 0], [0, brace_mm]]);
    else if (name == "servo") servo();
    else if (name == "horn") horn();
    else if (name == "near_bolt" || name == "far_bolt") bolt();
    else if (name == "pad") cylinder(d = pad_mm[0], h = pad_mm[1]);
    else if (name == "toy") toy_end();
    else assert(false, str("No part is called ", name));
}

// Name, what carries it, position and rotation.
upright = [90, 0, 0];
face = [0, horn_above_tabs_mm, 0];
function shaft(in_mm, height_mm) = [shaft_x_mm(in_mm), 0, shaft_z_mm(height_mm)];
function made(in_mm, height_mm) = [
    ["foot", "fixed", [0, 0, -sheet_mm], [0, 0, 0]],
    ["post", "fixed", [0, post_y_mm + sheet_mm, 0], upright],
    ["brace", "fixed", [(post_x_mm[0] + post_x_mm[1] - sheet_mm) / 2, post_y_mm + sheet_mm, 0], [90, 0, 90]],
    ["arm", "arm", shaft(in_mm, height_mm) + [0, post_y_mm, 0], upright],
];
function stand_ins(in_mm, height_mm) = [
    ["servo", "arm", shaft(in_mm, height_mm) + face, upright],
    ["horn", "arm", shaft(in_mm, height_mm), upright],
    ["near_bolt", "bolts", face + [bolts_x_mm[0], 0, bolt_z_mm(height_mm)], upright],
    ["far_bolt", "bolts", face + [bolts_x_mm[1], 0, bolt_z_mm(height_mm)], upright],
    ["pad", "button", [-in_mm, 0, height_mm], [0, 0, 0]],
];
colours = [
    "LightSteelBlue", "SeaGreen", "Khaki", "Orange", "RoyalBlue", "White", "Silver", "Silver",
    "DimGray",
];

// The clip without the toy, set for one button. assembly.scad draws this too.
module clip(in_mm, height_mm) {
    poses = concat(made(in_mm, height_mm), stand_ins(in_mm, height_mm));
    for (i = [0:len(poses) - 1])
        color(colours[i]) translate(poses[i][2]) rotate(poses[i][3]) render() part(poses[i][0]);
}

if (show == "assembled") {
    clip(button_in_mm, button_height_mm);
    color("IndianRed") toy_end();
} else {
    part(show);
}

// The checks read this line.
toy_pose = ["toy", "toy", [0, 0, 0], [0, 0, 0]];
echo(facts = [made(button_in_mm, button_height_mm),
    concat(stand_ins(button_in_mm, button_height_mm), [toy_pose]), servo_turns_anticlockwise, [
    ["in_range_mm", in_range_mm], ["height_range_mm", height_range_mm],
    ["button_travel_mm", button_travel_mm], ["button_force_n", button_force_n],
]]);
