#include "particles/particle_file.hpp"

#include "scene/scene_file.hpp"
#include "support/errors.hpp"
#include "support/scratch_folder.hpp"

namespace slosh {
namespace {

FileParticle only_particle(const std::string& table, const std::string& keys = "") {
  const ScratchFolder folder;
  folder.write("p.csv", table);
  FileParticle found;
  scan_particle_file(SceneFile("file = 'p.csv'\n" + keys, folder.path() / "scene.toml").root(),
                     [&](const FileParticle& particle) { found = particle; });
  return found;
}

TEST(ParticleFile, ReadsTheUsualNamesOfVelocities) {
  for (const std::string names :
       {"vx,vy,vz", "u,v,w", "U:0,U:1,U:2", "v:0,v:1,v:2", "xdot,ydot,zdot", "dx/dt,dy/dt,dz/dt", "Ux,Uy,Uz",
        "x',y',z'", "Vel.x [m/s],Vel.y [m/s],Vel.z [m/s]", "X Velocity,Y Velocity,Z Velocity",
        "v[0],v[1],v[2]"}) {
    EXPECT_EQ(only_particle("x,y,z," + names + ",v_max\n1,2,3,4,5,6,7").velocity, (Vec3d{4, 5, 6})) << names;
  }
  EXPECT_EQ(only_particle("1 2 3 0 50", "columns = ['x', 'y', 'z', '', 'vz (cm/s)']").velocity.z, 0.5);
}

TEST(ParticleFile, RefusesOtherColumnsThatLookLikeThem) {
  for (const std::string name : {"v3", "velx_old", "px", "Strom x (m/s)"}) {
    EXPECT_THAT([&] { only_particle("x,y,z," + name + "\n1,2,3,4"); },
                is_refused_with("p.csv", "'" + name + "'"));
  }
  EXPECT_EQ(only_particle("id,x,y,z,density,pressure\n9,1,2,3,1000,5").position, (Vec3d{1, 2, 3}));
}

}  // namespace
}  // namespace slosh
