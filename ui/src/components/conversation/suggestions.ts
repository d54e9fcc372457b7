import { FilePen, FileSpreadsheet, FileText, FolderTree, List } from "@lucide/vue";
import { isTable, isText } from "@/components/common/fileKinds";
import { t } from "@/i18n";

const UNTIDY_FILES = 6;

/** Up to three jobs that fit these files. */
export function suggestionsFor(files: string[]) {
  const words = t.value.conversation;
  const [table, text] = [files.find(isTable), files.find(isText)];
  const loose = files.filter((name) => !name.includes("/")).length;
  return [
    table && { icon: FileSpreadsheet, text: words.suggestTable(table) },
    text && { icon: FileText, text: words.suggestText(text) },
    loose >= UNTIDY_FILES && { icon: FolderTree, text: words.suggestTidy },
    files.length > 0 && { icon: List, text: words.suggestList },
    { icon: FilePen, text: words.suggestTodo },
  ]
    .filter((suggestion) => !!suggestion)
    .slice(0, 3);
}
