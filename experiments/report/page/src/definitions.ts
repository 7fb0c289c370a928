// The data in the page, and the definitions that page.cpp shares with it.

interface Definitions {
  /** The table of results, by the names of a record's fields. */
  columns: Partial<Record<string, { unit: string; label: string }>>;
  cost_labels: Partial<Record<string, string>>;
  /** A value that is within this share of a whole number counts as whole. */
  whole_tolerance: number;
  /** Costs from so many seconds up are in a textbook's units, where 0.5 is not 500 ms. */
  textbook_cost: number;
}

export const embedded = JSON.parse(document.getElementById("data")?.textContent ?? "") as { definitions: Definitions };
export const { definitions } = embedded;
