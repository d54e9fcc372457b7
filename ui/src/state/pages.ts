/** What stands beside the list of chats. */
import { ref } from "vue";

export const openPage = ref<"chat" | "groups" | "extensions">("chat");

// A window that is snapped to half of a laptop's screen has no room for both.
const isWide = matchMedia("(min-width: 800px)");
export const hasSidebar = ref(isWide.matches);
isWide.addEventListener("change", (event) => (hasSidebar.value = event.matches));

export function toggleSidebar(): void {
  hasSidebar.value = !hasSidebar.value;
}
