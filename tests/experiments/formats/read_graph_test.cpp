#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sstream>

#include "experiments/formats/graph_file.hpp"
#include "experiments/formats/matrix_file.hpp"
#include "platforms/base/errors.hpp"
#include "tests/support/testing.hpp"

namespace {

using formats::Graph;
using formats::GraphFormat;

Graph graph_in(const std::string& text, GraphFormat format = GraphFormat::automatic, bool undirected = false) {
  return formats::read_graph(testing::TemporaryFile(text).path(), format, undirected);
}

std::string vertices_of(const Graph& graph) { return fmt::format("{}", fmt::join(graph.vertices, " ")); }

std::string weights_of(const Graph& graph) {
  std::ostringstream out;
  formats::write_matrix(out, graph.weights);
  return out.str();
}

}  // namespace

TEST_CASE("a graph reads the same in every form") {
  for (const auto& [text, vertices] : std::vector<std::pair<std::string, std::string>>{
           {"0 2.5 0 0\n0 0 -1 0\n0 0 0 4\n7 0 0 0\n", "0 1 2 3"},
           {"4\n0 2.5 inf INF\nInf 0 -1 ∞\n0 0 0 4\n7 0 0 infinity\n", "0 1 2 3"},
           {"Roads\n0;2,5;0;0\r\n0;0;-1;0\r\n0;0;0;4\r\n7;0;0;0\r\n", "0 1 2 3"},
           {",u,v,w,x\nu,0,2.5,0,0\nv,0,0,-1,0\nw,0,0,0,4\nx,7,0,0,0\n", "u v w x"},
           {",x,v,u,w\nu,0,2.5,0,0\nv,0,0,0,-1\nw,4,0,0,0\nx,0,0,7,0\n", "u v w x"},
           {",1,2,3,4\n1,0,2.5,0,0\n2,0,0,-1,0\n3,0,0,0,4\n4,7,0,0,0\n", "1 2 3 4"},
           {"A B C D\n0 2.5 0 0\n0 0 -1 0\n0 0 0 4\n7 0 0 0\n", "A B C D"},
           {"Graph of four towns\n0 2.5 0 0\n0 0 -1 0\n0 0 0 4\n7 0 0 0\n", "0 1 2 3"},
           {"[[0, 2.5, np.inf, 0], [0, 0, -1, 0], [0, 0, 0, 4], [7, 0, 0, 0]]", "0 1 2 3"},
           {"edges = [(1, 2, 2.5), (2, 3, -1), (3, 4, 4), (4, 1, 7)]", "1 2 3 4"},
           {"weight,start,end\n2.5,1,2\n-1,2,3\n4,3,4\n7,4,1\n", "1 2 3 4"},
           {"Roads,,\n,,\nfrom,to,weight\n1,2,2.5\n2,3,-1\n3,4,4\n4,1,7\n", "1 2 3 4"},
           {"km end_node start_node\n2.5 2 1\n-1 3 2\n4 4 3\n7 1 4\n", "1 2 3 4"},
           {"c roads\nc\np sp 4 4\na 1 2 2.5\nc\na 2 3 -1\na 3 4 4\na 4 1 7\n", "1 2 3 4"},
           {"4 4\nv2 v9 -1\nv1 v2 2.5\nv9 v10 4\nv10 v1 7\n", "v1 v2 v9 v10"},
           {"Roads\nvon;nach;km\nAlt Ruppin;Bonn;2,5\nBonn;Celle;-1\nCelle;Düren;4\nDüren;Alt Ruppin;7\n",
            "Alt Ruppin Bonn Celle Düren"},
           {"\"A\",\"B\",\"2.5\"\n\"B\",\"C\",\"-1\"\n\"C\",\"D\",\"4\"\n\"D\",\"A\",\"7\"\n", "A B C D"},
           {"cost,to,from\n2.5,B,A\n-1,C,B\n4,D,C\n7,A,D\n", "A B C D"},
           {"| to | from | cost |\n|---|---|--:|\n| B | A | 2.5 |\n| C | B | -1 |\n| D | C | 4 |\n| A | D | 7 |\n",
            "A B C D"},
           {"s u 2.5\nu v -1\nv w 4\nw s 7\n", "s u v w"},
           {"0 1 2.5\n1 2 -1\n2 3 4\n3 0 7\n", "0 1 2 3"},
           {"4 4\n1 2 2.5\n2 3 -1\n3 4 4\n4 1 7\n", "1 2 3 4"},
           {"4\n4\n1 2 2.5\n2 3 -1\n3 4 4\n4 1 7\n", "1 2 3 4"},
           {"u v w\n1 2 2.5\n2 3 -1\n3 4 4\n4 1 7\n", "1 2 3 4"},
           {"1 2 9\n1 2 2.5\n2 2 3\n2 3 -1\n3 4 4\n4 1 7\n", "1 2 3 4"},
           {"Length (km);To;From\n2,5;2;1\n-1;3;2\n4;4;3\n7;1;4\n", "1 2 3 4"},
           {"km,from,to\n2.5,1,2\n-1,2,3\n4,3,4\n7,4,1\n", "1 2 3 4"},
           {"Source,Target,Type,Weight\n1,2,Directed,2.5\n2,3,Directed,-1\n3,4,Directed,4\n4,1,Directed,7\n",
            "1 2 3 4"},
           {"%%MatrixMarket matrix coordinate real general\n4 4 4\n1 2 2.5\n2 3 -1\n3 4 4\n4 1 7\n", "1 2 3 4"},
       }) {
    CAPTURE(text);
    const Graph graph = graph_in(text);
    CHECK(weights_of(graph) == "0,2.5,inf,inf\ninf,0,-1,inf\ninf,inf,0,4\n7,inf,inf,0\n");
    CHECK(vertices_of(graph) == vertices);
  }
}

TEST_CASE("a listed edge may weigh nothing, and weighs 1 without a weight") {
  CHECK(weights_of(graph_in("from to weight\n0 1 0\n")) == "0,0\ninf,0\n");
  CHECK(weights_of(graph_in("0 1\n1 2\n2 0\n")) == "0,1,inf\ninf,0,1\n1,inf,0\n");
  CHECK(weights_of(graph_in("%%MatrixMarket matrix coordinate pattern symmetric\n2 2 1\n2 1\n")) == "0,1\n1,0\n");
  CHECK(weights_of(graph_in("%%MatrixMarket matrix array real general\n2 2\n0\n3\n0\n0\n")) == "0,inf\n3,0\n");
}

TEST_CASE("an undirected graph keeps the lighter of two opposite edges") {
  CHECK(weights_of(graph_in("0 5 0\n2 0 0\n0 1 0\n", GraphFormat::matrix, true)) == "0,2,inf\n2,0,1\ninf,1,0\n");
}

TEST_CASE("an edge goes both ways where the file says so") {
  CHECK(weights_of(graph_in("Source,Target,Type,Weight\n1,2,Undirected,4\n2,3,Directed,1\n")) ==
        "0,4,inf\n4,0,1\ninf,inf,0\n");
  CHECK(weights_of(graph_in("p edge 3 1\ne 1 2\n")) == "0,1,inf\n1,0,inf\ninf,inf,0\n");
  CHECK_MENTIONS(graph_in("# An undirected graph\n1 2 5\n").notices.at(0), "add --undirected");
}

TEST_CASE("a column that numbers the edges holds no weights") {
  CHECK(weights_of(graph_in(",from,to\n0,1,2\n1,2,1\n")) == "0,1\n1,0\n");
  CHECK(weights_of(graph_in("id,from,to\n7,1,2\n8,2,1\n")) == "0,1\n1,0\n");
}

TEST_CASE("the user says which column is which") {
  const auto weights = [](const formats::Headings& headings) {
    const testing::TemporaryFile file("road,a,b,toll\n7,1,2,5\n");
    return weights_of(formats::read_graph(file.path(), GraphFormat::automatic, false, headings));
  };
  CHECK(weights({{"from", "b"}, {"to", "A"}, {"weight", "toll"}}) == "0,inf\n5,0\n");
  CHECK(weights({{"from", "a"}, {"to", "b"}, {"weight", ""}}) == "0,1\ninf,0\n");
  CHECK_MENTIONS(testing::error_of<platforms::InputError>([&] {
                   weights({{"from", "a"}, {"to", "a"}});
                 }),
                 "no column 'a' is left for to");
}

TEST_CASE("the vertices of an edge list are those it names, or those it counts") {
  const Graph named = graph_in("from,to\n10,30\n30,20\n");
  CHECK(vertices_of(named) == "10 20 30");
  CHECK_MENTIONS(named.notices.at(0), "the 3 numbers from 10 to 30");
  CHECK(vertices_of(graph_in("5 2\n0 1 3\n1 2 3\n")) == "0 1 2 3 4");
  CHECK(vertices_of(graph_in("5 1\nfrom to weight\n1 2 3\n")) == "1 2 3 4 5");
  CHECK(vertices_of(graph_in("4 3\n1 2\n2 3\n1 3\n")) == "1 2 3 4");
}

TEST_CASE("three rows of three numbers need the format, unless the diagonal is zero") {
  const std::string triangle = "0 1 5\n1 2 6\n2 0 7\n";
  CHECK_MENTIONS(testing::error_of<platforms::InputError>([&] { graph_in(triangle); }), "--format edges");
  CHECK(weights_of(graph_in(triangle, GraphFormat::edges)) == "0,5,inf\ninf,0,6\n7,inf,0\n");
  CHECK(weights_of(graph_in(triangle, GraphFormat::matrix)) == "0,1,5\n1,0,6\n2,inf,0\n");
  CHECK_MENTIONS(graph_in("0 1 5\n1 0 6\n2 0 0\n").notices.at(0), "read as an adjacency matrix");
}

TEST_CASE("a damaged graph is refused with its line") {
  std::string long_path;
  for (int vertex = 0; vertex < 10'000; ++vertex) long_path += fmt::format("{} {} 1\n", vertex, vertex + 1);
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"0 1 1 1\n1 0 1 1\n1 1 0 1\n", "line 3: the file ends after 3 rows of 4 numbers"},
           {"0 1 1 1\n1 0 nan 1\n1 1 0 1\n1 1 1 0\n", "line 2: 'nan' is not a number"},
           {"0 1 1 1\n1 0 -inf 1\n1 1 0 1\n1 1 1 0\n", "line 2: '-inf' is not a finite number"},
           {"4 5\n1 2 1\n2 3 1\n3 4 1\n4 1 1\n", "line 5: the file ends after 4 edges, but line 1 gives 5"},
           {"1 2 1\n2 3\n3 4 1\n4 1 1\n", "line 2: the row has 2 numbers"},
           {"1 2 1\n2 3 1\n3 4.5 1\n4 1 1\n", "line 3: 4.5 is no vertex"},
           {"2 2\n1 2 1\n2 9 1\n", "line 1: the count of vertices is 2, but the edges name vertices 1 to 9"},
           {"from,to,weight\n1,2,\n2,3,\n", "line 2: the row has no weight"},
           {"from,to,weight\n1,2,3\n2,l,4\n", "line 3: 'l' is no vertex among numbers"},
           {"from,to,weight\nA,B,3\nB,#NV,4\n", "line 3: '#NV' is no vertex"},
           {"from;to;weight\n1;2;4\n#NV;3;1\n", "line 3: '#NV' is a spreadsheet's error"},
           {"A;B;4\n#NV;C;1\nB;C;2\n", "line 2: '#NV' is a spreadsheet's error"},
           {"from,to,year,road\n1,2,4,E6\n", "line 1: no column is named weight, and 'year' holds numbers"},
           {"from,to,year\n1,2,1990\n", "line 1: no column is named weight, and 'year' holds numbers"},
           {"A B four\nB C 1\nC A 2\n", "line 1: 'A B four' is no edge"},
           {"here there\nA B\nB C\n", "line 1: 'here there' could be an edge or a title"},
           {"3 3\nA B 1\nB C 1\n", "line 3: the file ends after 2 edges, but line 1 gives 3"},
           {"4 2\nA B 1\nB C 1\n", "line 1: 3 vertices follow"},
           {"from,to\noslo,Rome\nRome,Oslo\n", "line 3: 'oslo' and 'Oslo' differ only in letter case"},
           {"oslo Rome 1\nRome Oslo 2\n", "line 2: 'oslo' and 'Oslo' differ only in letter case"},
           {"road,a,b\n0,1,2\n1,2,3\n2,3,4\n3,4,1\n",
            "line 1: no column is named from or to; the headings are 'road', 'a', 'b'. Say which is which with "
            "--headings from=HEADING,to=HEADING"},
           {"Roads\nroad a b\n0 1 2\n1 2 3\n2 3 4\n3 4 1\n", "line 2: no column is named from or to"},
           {"id,a,b,km\n0,1,2,5\n1,2,3,5\n2,3,4,5\n3,4,1,5\n4,1,3,5\n", "line 1: no column is named from or to"},
           {"road,a,b,note\n0,1,2\n1,2,3\n2,3,4\n3,4,1\n", "line 1: no column is named from or to"},
           {"b,a,km\nOslo,Rome,5\nRome,Bern,5\n", "line 1: no column is named from or to"},
           {"road,a,b,km\nE6,Oslo,Rome,5\n", "line 1: no column is named from or to"},
           {"p sp 3 3\na 1 2 1\na 2 3 1\n", "line 3: the file ends after 2 edges, but line 1 gives 3"},
           {"from,to,type\n1,2,Undirected\n2,3,Undirect\n", "line 3: the column type must say"},
           {"p max 3 1\nn 1 s\na 1 2 1\n", "line 2: expected 'a from to weight'"},
           {"from,to,weight\n", "line 1: no edge follows"},
           {"5 2\nfrom to weight\n1 2 3\n", "the file ends after 1 edges, but line 1 gives 2"},
           {"2 3 4\nfrom to weight\n1 2 3\n", "line 1: '2 3 4' is no edge"},
           {"1000000000 1\n1 2 3\n", "past the limit"},
           {long_path, "line 10000: the graph is past the limit of 10,000 vertices"},
       }) {
    CAPTURE(message);
    CHECK_MENTIONS(testing::error_of<platforms::InputError>([&text = text] { graph_in(text); }), message);
  }
}
