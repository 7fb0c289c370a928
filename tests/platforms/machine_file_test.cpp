#include "platforms/files/machine_file.hpp"

#include <algorithm>

#include "platforms/base/errors.hpp"
#include "tests/support/testing.hpp"

using namespace platforms;

namespace {

template <class File>
File machine_in(const std::string& text) {
  return std::get<File>(read_machine_file(testing::TemporaryFile(text, "my machine.xml").path()));
}

}  // namespace

TEST_CASE("a machine file gives its settings and slow parts, in any letter case") {
  const auto machine = machine_in<MachineFile>(
      "\xEF\xBB\xBF<?xml version='1.0'?>\r\n<!-- The lab -->\r\n<Machine Version='1' Topology='Ring' T-S='10 µs'>\r\n"
      "<NODE id='5' t_flop='2 ns'/><!-- old --><link from='0' to='1' t_w='200MB/s'></link></Machine>");
  CHECK(machine.description == "The lab");
  CHECK(machine.settings == std::map<std::string, std::string>{{"topology", "Ring"}, {"t_s", "10 µs"}});
  CHECK(testing::close(machine.parts.node_t_flop.at(5), 2e-9));
  CHECK(machine.parts.link_t_w.at({0, 1}) == Value(ByteRate{200e6}));
  CHECK(machine.parts.link_t_w.at({1, 0}) == Value(ByteRate{200e6}));
}

TEST_CASE("a machine file that was written reads back") {
  const auto machine = machine_in<MachineFile>(machine_file_text({{"t_s", "<\"&>"}}, "a --> b"));
  CHECK(machine.settings.at("t_s") == "<\"&>");
}

TEST_CASE("tables that were written read back, and give the costs that the file leaves out") {
  const Tables tables{MessageTable({{0, 2e-6}, {1 << 20, 0.25}}), {}, ProductTable({{3, 4, 5, 0.12}})};
  const auto machine = machine_in<MachineFile>(machine_file_text({{"t_w", "1ns"}}, "", tables));
  CHECK(machine.parts.tables.messages.rows() == tables.messages.rows());
  CHECK(machine.parts.tables.products.time(Work::product(3, 4, 5)) == 0.12);
  CHECK(machine.settings == std::map<std::string, std::string>{{"t_s", "2e-06"}, {"t_w", "1ns"}, {"t_flop", "0.001"}});
}

TEST_CASE("a platform's config block is blanked and reported, and its lines stay in place") {
  const auto platform = machine_in<SimGridFile>(
      "<platform version='4.1'>\n<config>\n<prop id='network/model' value='SMPI'/>\n</config>\n<zone/></platform>");
  CHECK(platform.network_options == platforms::SimGridConfig{{"network/model", "SMPI"}});
  CHECK(platform.text.find("config") == std::string::npos);
  CHECK(std::ranges::count(platform.text, '\n') == 4);
  CHECK(platform.text.ends_with("\n<zone/></platform>"));
}

TEST_CASE("only the config block is blanked, whatever follows it") {
  for (const std::string rest : {"<!--<zone/>--></platform>", "</platform><!-- was </platform> -->"})
    CHECK(machine_in<SimGridFile>("<platform version='4.1'><config/>" + rest).text ==
          "<platform version='4.1'>         " + rest);
}

TEST_CASE("a bad machine file is refused with its line and the remedy") {
  std::string nested = "<platform version='4.1'>";
  for (const char* tag : {"<zone>", "</zone>"})
    for (int depth = 0; depth < 100'000; ++depth) nested += tag;
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"\n<machine topolgy='ring'/>",
            "machine.xml, line 2: unknown attribute 'topolgy'; did you mean 'topology'?"},
           {"<machine t_s='1' T_S='2'/>", "the attribute t_s is repeated"},
           {"<machine version='2' colour='red'/>", "format version 2"},
           {"<machine>\n<nod id='1'/></machine>", "line 2: unknown element 'nod'; did you mean 'node'?"},
           {"<machine>\n<node id='1'/></machine>", "line 2: <node> needs the attribute t_flop"},
           {"<machine><node id='1' t_flop='1'/>\n<node id='1' t_flop='2'/></machine>", "line 2: node 1 is repeated"},
           {"<machine><link from='0' to='1' t_w='1'/><link from='1' to='0' t_w='2'/></machine>", "is repeated"},
           {"<machine><node id='1e12' t_flop='1'/></machine>", "past the limit"},
           {"<machine><link from='0' to='hub' t_w='1'/></machine>", "or a switch"},
           {"<machine>\n<messages><row bytes='0' time='1'/></messages></machine>", "line 2: a table of messages needs"},
           {"<machine><messages><row bytes='1kB' time='1'/>\n<row bytes='1e3' time='2'/></messages></machine>",
            "line 2: the size of 1,000 bytes is repeated"},
           {"<machine><messages>\n0 1.5</messages></machine>", "stray text '0 1.5'"},
           {"<machine><messages unit='us'><row bytes='0' time='1'/></messages></machine>", "takes no attributes"},
           {"<machine><loaded_node><row bytes='0' time='1'/></loaded_node></machine>", "needs the attribute ranks"},
           {"<machine><products/></machine>", "has no <row>"},
           {"<machine><products><row n='4' time='0'/></products></machine>", "must be above zero"},
           {"<machine><products><row n='4' inner='1' time='1'/></products></machine>", "unknown attribute 'inner'"},
           {"<machine><products><row n='4' time='1'/><row rows='2' inner='4' cols='8' time='1'/></products></machine>",
            "keep one time"},
           {"<machine>t_s=1</machine>", "stray text 't_s=1'"},
           {"<machine>\n<node id=1/>", "line 2: malformed XML"},
           {"<machine/>\n<machine/>", "line 2: malformed XML: a second root"},
           {"", "malformed XML"},
           {"<platform version='4.1'>\n<config></config>cluster/></platform>", "line 2: stray text 'cluster/>'"},
           {"<platform version='3'/>", "convert it with simgrid_update_xml"},
           {"<platform version='4.1'><host speed_file='load.txt'/></platform>", "remove speed_file"},
           {"<platform version='4.1'><cluster radical='1-999999999,999999999-1'/></platform>", "past the limit"},
           {nested + "</platform>", "nest past the limit of 64"},
       }) {
    CAPTURE(message);
    CHECK_MENTIONS(testing::error_of<InputError>([&text = text] { machine_in<MachineFile>(text); }), message);
  }
}
