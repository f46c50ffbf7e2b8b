// The camera mast and the discard mat. The turntable's axis is z, and they stand along +x.
// Open this file to see them. Export one part with -D 'show="foot"'.
show = "assembled";  // or "mast", "mat", or the name of a printed part

mat_x_mm = 330;
mat_mm = 170;
board_mm = 6;
reach_mm = 150;   // from the mast to the mat's centre, which keeps the foot out of the picture
boom_z_mm = 350;  // for a lens about 300 mm up, whose picture is 60 degrees wide
dowel_mm = 12;    // MEASURE
camera_mm = [40, 70, 35];  // MEASURE: along the boom, across it, and deep

$fn = 48;
bore_mm = dowel_mm + 0.3;
block_mm = dowel_mm + 8;
socket_mm = 30;
foot_mm = 60;
plate_mm = 5;
mast_x_mm = mat_x_mm + reach_mm;

// A hole along +x, with a pointed top that prints without support.
module level_socket() {
    rotate([0, 90, 0]) linear_extrude(socket_mm + 1) hull() {
        circle(d = bore_mm);
        translate([-bore_mm * 0.71, 0]) square(0.01, center = true);
    }
}

module bar(length_mm, height_mm) {
    translate([-block_mm / 2, -block_mm / 2, 0]) cube([length_mm, block_mm, height_mm]);
}

module foot() {
    difference() {
        union() {
            translate([-foot_mm / 2, -foot_mm / 2, 0]) cube([foot_mm, foot_mm, plate_mm]);
            cylinder(d1 = block_mm + 14, d2 = block_mm, h = plate_mm + socket_mm);
        }
        translate([0, 0, plate_mm]) cylinder(d = bore_mm, h = socket_mm + 1);
        for (x = [-22, 22], y = [-22, 22]) translate([x, y, -1]) cylinder(d = 2.6, h = plate_mm + 2);
    }
}

// It prints upside down, with the mast's socket upright.
module elbow() {
    difference() {
        union() {
            bar(block_mm, block_mm + socket_mm);
            bar(block_mm + socket_mm, block_mm);
        }
        translate([0, 0, block_mm]) cylinder(d = bore_mm, h = socket_mm + 1);
        translate([block_mm / 2, 0, block_mm / 2]) level_socket();
    }
}

// A 1/4 inch tripod screw, or a cable tie, goes through the hole.
module head() {
    difference() {
        union() {
            bar(block_mm + socket_mm, plate_mm);
            translate([block_mm - 2, 0, 0]) bar(socket_mm + 2, block_mm);
        }
        translate([0, 0, -1]) cylinder(d = 6.6, h = plate_mm + 2);
        translate([block_mm / 2, 0, block_mm / 2]) level_socket();
    }
}

module mast() {
    translate([mast_x_mm, 0, board_mm]) foot();
    translate([mast_x_mm, 0, board_mm + plate_mm])
        cylinder(d = dowel_mm, h = boom_z_mm - block_mm / 2 - board_mm - plate_mm);
    translate([mast_x_mm, 0, boom_z_mm + block_mm / 2]) rotate([0, 180, 0]) elbow();
    translate([mat_x_mm + block_mm / 2, 0, boom_z_mm]) rotate([0, 90, 0])
        cylinder(d = dowel_mm, h = reach_mm - block_mm);
    translate([mat_x_mm, 0, boom_z_mm - block_mm / 2]) {
        head();
        translate([0, 0, -camera_mm.z / 2]) cube(camera_mm, center = true);
    }
}

module mat() {
    translate([mat_x_mm, 0, 0]) linear_extrude(board_mm) {
        circle(d = mat_mm);
        translate([0, -foot_mm / 2]) square([reach_mm + foot_mm / 2, foot_mm]);
    }
}

if (show == "assembled") {
    mast();
    color("DarkSlateGray") mat();
}
else if (show == "mast") mast();
else if (show == "mat") mat();
else if (show == "foot") foot();
else if (show == "elbow") elbow();
else if (show == "head") head();
else assert(false, str("No part is called ", show));
