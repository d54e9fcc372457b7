import { grouped } from "../format";

export const changes = {
  changes: { en: "Changes", zh: "改动记录" },
  changesIn: (folder: string) => ({ en: `Changes in ${folder}`, zh: `“${folder}”的改动记录` }),
  noChanges: {
    en: "Whatever Deskhand changes in this folder will be listed here, and can be undone.",
    zh: "Deskhand 在此文件夹中所做的改动都会列在这里，并且可以撤销。",
  },
  done: {
    created: { en: "Created", zh: "新建" },
    changed: { en: "Changed", zh: "修改" },
    moved: { en: "Moved", zh: "移动" },
    deleted: { en: "Deleted", zh: "删除" },
  },
  undo: { en: "Undo", zh: "撤销" },
  redo: { en: "Redo", zh: "重做" },
  undoLaterToo: { en: "Undo the later change too", zh: "连同之后的改动一起撤销" },
  undoTheseToo: { en: "Undo these too", zh: "这些也撤销" },
  undoFile: (name: string) => ({ en: `Undo for ${name}`, zh: `撤销对 ${name} 的改动` }),
  redoFile: (name: string) => ({ en: `Redo for ${name}`, zh: `重做对 ${name} 的改动` }),
  undone: { en: "undone", zh: "已撤销" },
  partly_undone: { en: "partly undone", zh: "已部分撤销" },
  more: (count: number) => ({ en: `${grouped(count)} more…`, zh: `还有 ${grouped(count)} 个…` }),
  forget: { en: "Forget", zh: "清除记录" },
  forgotten: { en: "no longer in the history", zh: "已不在改动记录中" },
  forgetChange: { en: "Forget this change?", zh: "清除这条记录？" },
  forgetChangeHint: (title: string) => ({
    en: `“${title}” can then never be undone or redone, and Deskhand's copies of the files that it deleted or replaced are gone for good. Your folder stays as it is.`,
    zh: `清除后，“${title}”将无法再撤销或重做，被它删除或替换的文件的备份也会永久删除。你的文件夹不受影响。`,
  }),
  storeUse: (used: string, quota: string) => ({
    en: `The undo store holds ${used} of ${quota}.`,
    zh: `撤销空间已用 ${used}，共 ${quota}。`,
  }),
};
